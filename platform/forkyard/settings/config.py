"""Every setting, with its default and help line. `home` is read from FORKYARD_HOME, and so on."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from forkyard.errors import SetupFailed

PREFIX = "FORKYARD_"
HOUR = 3600
DAY = 24 * HOUR
MEBIBYTE = 1024 * 1024
GIBIBYTE = 1024 * MEBIBYTE
MAX_SHARDS = 16

_SCHEMES = {
    "graph_url": ("redis", "rediss", "falkor", "falkors", "unix"),
    "forks_url": ("redis", "rediss", "falkor", "falkors", "unix"),
    "redis_url": ("redis", "rediss"),
    "storage_url": ("s3",),
    "mongo_url": ("mongodb", "mongodb+srv"),
    "smtp_url": ("smtp", "smtps"),
    "public_url": ("http", "https"),
    "site_url": ("http", "https"),
    "model_url": ("http", "https"),
    "sso_issuer": ("http", "https"),
}


def _user_folder(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / fallback) / "forkyard"


def _limit(default: int, description: str, least: int = 1) -> Any:
    return Field(default, ge=least, description=description)


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    home: Path = Field(
        default_factory=lambda: _user_folder("XDG_DATA_HOME", ".local/share"),
        description="Folder for this installation's data, secrets and logs.",
    )
    cache: Path = Field(
        default_factory=lambda: _user_folder("XDG_CACHE_HOME", ".cache"),
        description="Folder for downloaded engines, shared by all homes.",
    )
    conda_channel: str = Field(
        "conda-forge", repr=False, description="Where engines come from: a name or a mirror's URL."
    )
    graph_url: str = Field(
        "",
        repr=False,
        description="An outside FalkorDB, or nodes of a cluster separated by commas; embedded if "
        "unset.",
    )
    forks_url: str = Field(
        "",
        repr=False,
        description="A second FalkorDB for forks, which saves nothing; embedded if both are unset.",
    )
    allow_untested_falkordb: bool = Field(
        False, description="Accept an outside FalkorDB whose major version is newer than 4."
    )
    mongo_url: str = Field("", repr=False, description="An outside MongoDB; embedded if unset.")
    redis_url: str = Field("", repr=False, description="An outside Redis; embedded if unset.")
    storage_url: str = Field(
        "", description="`s3://BUCKET/PREFIX` for bundles; a folder in the home if unset."
    )
    smtp_url: str = Field(
        "",
        repr=False,
        description="`smtp://USER:PASSWORD@HOST:PORT` (STARTTLS, except on loopback) "
        "or `smtps://`. If unset, mail goes to the console of `serve` and to `logs/mail.log`.",
    )
    mail_from: str = Field("forkyard@localhost", description="The sender of mail.")
    public_url: str = Field(
        "", description="The site's address in links and mail; the request's own if unset."
    )
    site_url: str = Field(
        "", description="Where a load test's worker reaches this site; `serve` sets its own."
    )
    secret_key: str = Field(
        "", repr=False, description="Signs tokens and links; generated per home if unset."
    )
    namespace: str = Field(
        "forkyard",
        pattern=r"^[a-z][a-z0-9_]{0,31}$",
        description="Prefix of graph and key names, so that installations can share servers.",
    )
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = Field(
        ("localhost", "127.0.0.1", "[::1]"),
        description="Host names that the site answers to, separated by commas.",
    )
    scenarios: Annotated[tuple[str, ...], NoDecode] = Field(
        (), description="The scenarios to offer, separated by commas; all installed, if empty."
    )
    trusted_proxies: int = _limit(
        0, "Reverse proxies in front of the site, whose X-Forwarded headers are believed.", 0
    )
    log_level: Literal["info", "warning", "error"] = Field(
        "info", description="`info` logs each request and run; or `warning`, or `error`."
    )
    metrics_token: str = Field(
        "", repr=False, description="The bearer token of `/metrics`, which is off if unset."
    )

    sso_issuer: str = Field("", description="An OpenID Connect provider, for single sign-on.")
    sso_client_id: str = Field("", description="This site's id at that provider.")
    sso_client_secret: str = Field("", repr=False, description="Its secret, unless it is public.")
    sso_name: str = Field("single sign-on", description="What the button calls the provider.")
    sso_domains: Annotated[tuple[str, ...], NoDecode] = Field(
        (), description="The domains whose verified addresses may sign on; any, if empty."
    )

    model: str = Field("", description="The language model's name. If unset, runs are scripted.")
    model_provider: Literal["openai", "anthropic", "google"] = Field(
        "openai", description="`openai` for any compatible server, `anthropic` or `google`."
    )
    model_url: str = Field(
        "", repr=False, description="Such as `http://localhost:11434/v1`; the provider's if unset."
    )
    model_key: str = Field("", repr=False, description="The provider's API key, if it needs one.")

    shards: int = Field(
        0, ge=0, le=MAX_SHARDS, description="Shards of the embedded FalkorDB; 0 keeps the home's."
    )
    replicas: int = Field(1, ge=0, le=3, description="Replicas of each shard of a new cluster.")
    graph_megabytes: int = _limit(
        0, "Memory of the embedded FalkorDB, for all its nodes; 0 is half the machine's.", 0
    )
    web_workers: int = _limit(0, "Web processes that `serve` runs; 0 is one per core, up to 8.", 0)

    pool_size: int = _limit(20, "Ready copies kept for each dataset, on each shard.", 0)
    hibernate_seconds: int = _limit(900, "A sandbox hibernates after this long without use.")
    sandbox_idle_seconds: int = _limit(DAY, "A visitor's sandbox expires after this long unused.")
    sandbox_max_seconds: int = _limit(
        7 * DAY, "A visitor's sandbox expires this long after it opens."
    )
    sandboxes_per_visitor: int = _limit(8, "Sandboxes that one visitor may hold.")
    sandboxes_per_account: int = _limit(20, "Sandboxes kept for as long as an account exists.")
    sandboxes_per_address: int = _limit(1500, "Sandboxes that one network address may hold.")
    max_awake: int = _limit(2000, "Sandboxes in the engine's memory at once.")
    max_sandboxes: int = _limit(20_000, "Sandboxes on the site, but for kept ones that lie unused.")
    share_percent: int = Field(
        75,
        ge=1,
        le=100,
        description="What one class or address may take of the sandboxes and memory that others "
        "leave.",
    )
    bytes_per_visitor: int = _limit(100 * MEBIBYTE, "Logs, runs and links of one visitor or seat.")
    bytes_per_account: int = _limit(400 * MEBIBYTE, "Logs, runs and links of one account.")
    bytes_per_address: int = _limit(2 * GIBIBYTE, "Logs, runs and links from one network address.")
    bytes_per_class: int = _limit(8 * GIBIBYTE, "Logs, runs and links of one class's seats.")
    address_bytes_seconds: int = _limit(
        30 * DAY, "A sandbox's bytes count toward its address for this long after its last use."
    )
    events_per_sandbox: int = _limit(10_000, "Writes in one sandbox's log, until a reset.")
    log_bytes: int = _limit(8 * MEBIBYTE, "Size of the parameters in one sandbox's log.")
    undo_seconds: int = _limit(HOUR, "How long a reset or a rewind keeps what it replaced.")
    undo_depth: int = _limit(10, "Replaced logs kept for one sandbox; the oldest make way.")
    alternatives_per_sandbox: int = _limit(20, "Saved alternatives of one sandbox.")
    alternatives_bytes: int = _limit(
        24 * MEBIBYTE, "Size of the logs of one sandbox's alternatives, together and unpacked."
    )
    runs_per_sandbox: int = _limit(30, "Runs kept for one sandbox; the oldest make way.")
    shares_per_sandbox: int = _limit(20, "Share links of one sandbox.")
    grant_idle_seconds: int = _limit(30 * DAY, "A token expires after this long without use.")
    unused_visitor_seconds: int = _limit(
        HOUR, "A visitor who never had a sandbox or a seat is forgotten after this long unused."
    )
    visitors_per_address: int = _limit(
        10_000, "Visitors from one address; the oldest with no sandbox or seat make way."
    )
    devices_per_owner: int = _limit(
        50, "An account's sessions, and anyone's recovered devices; the longest unused make way."
    )
    recovery_link_seconds: int = _limit(DAY, "How long a recovery link works.")

    password_link_seconds: int = _limit(HOUR, "How long a link that sets a password works.")
    invitation_seconds: int = _limit(
        7 * DAY, "How long an admin's or instructor's invitation works."
    )
    known_device_seconds: int = _limit(
        400 * DAY, "How long a browser that has signed in counts as known."
    )
    tokens_per_account: int = _limit(50, "API tokens of one account.")
    audit_seconds: int = _limit(400 * DAY, "How long the audit log keeps an entry.")

    classes_per_instructor: int = _limit(100, "Classes of one instructor.")
    seats_per_class: int = _limit(
        1000, "Learners who have joined one class, and rows of its roster."
    )
    orders_per_class: int = _limit(5000, "Resets, undos, starting points and surprises of a class.")
    attempts_per_seat: int = _limit(2000, "Attempts at exercises from one seat.")
    join_code_seconds: int = _limit(7 * DAY, "How long a join code works, unless told otherwise.")
    warm_before_seconds: int = _limit(HOUR // 2, "Warming up begins this long before a lesson.")
    warm_after_seconds: int = _limit(HOUR, "Warm copies wait this long for latecomers.")
    watch_seconds: int = _limit(120, "How long a look at a learner's sandbox lasts unrenewed.")
    stuck_seconds: int = _limit(600, "A learner who is here this long with no gain is stuck.")
    stuck_attempts: int = _limit(3, "A learner is stuck after this many attempts with no gain.")

    run_seconds: int = _limit(120, "Time limit of a run, from its start.")
    run_queue_seconds: int = _limit(1800, "How long a run may wait for a worker.")
    lease_seconds: int = _limit(10, "Silence after which a worker counts as lost.", 2)
    forks_per_run: int = _limit(32, "What-ifs that one run may test.")
    run_workers: int = _limit(4, "Runs that `serve` works on at once.")
    what_if_workers: int = _limit(0, "What-ifs that `serve` tests at once; 0 is one per core.", 0)
    load_test_workers: int = Field(
        1, ge=0, le=1, description="0 keeps `serve` from running a worker for load tests."
    )
    load_tests_kept: int = _limit(200, "Reports of load tests; the oldest make way.")
    model_steps: int = _limit(16, "Tools and procedures that a model may call in one run.")
    model_seconds: int = _limit(80, "Time limit of a model in one run. Leave a script some time.")
    model_reply_tokens: int = _limit(2000, "Tokens in one reply of the model.")
    model_run_tokens: int = _limit(120_000, "Tokens, in and out, in one run.")
    model_visitor_tokens: int = _limit(600_000, "Tokens for one visitor or seat in a UTC day.")
    model_site_tokens: int = _limit(20_000_000, "Tokens for the whole site in a UTC day.")
    agents_per_sandbox: int = _limit(10, "Agents' tokens for one sandbox.")
    mcp_wait_seconds: int = _limit(45, "How long an MCP call waits for the run that it started.")
    mcp_page_seconds: int = _limit(900, "How long the later pages of a long MCP result are kept.")
    mcp_page_bytes: int = _limit(2 * MEBIBYTE, "A sandbox's kept pages; older results make way.")
    reap_seconds: int = _limit(5, "Pause between the reaper's rounds.")

    console_at_once: int = _limit(2, "Console queries at once on the site; 0 turns it off.", 0)
    console_wait_seconds: int = _limit(15, "How long a console query may wait for a slot.")
    console_seconds: int = _limit(5, "Time limit of a console query.")
    console_megabytes: int = _limit(256, "Memory of a console query, besides its graph.", 16)
    console_rows: int = _limit(1000, "Rows of a console query; the rest are cut.")
    console_bytes: int = _limit(MEBIBYTE, "Size of the engine's reply to a console query.", 4096)
    console_characters: int = _limit(10_000, "Length of a console query.")

    query_seconds: int = _limit(20, "Time limit of one statement.")
    copy_wait_seconds: int = _limit(60, "How long a copy may wait in the copy queue.")
    turn_wait_seconds: int = _limit(60, "How long a tool call may wait for its visitor's others.")
    body_bytes: int = _limit(256 * 1024, "Size of a request body.")
    bundle_bytes: int = _limit(16 * MEBIBYTE, "Size of a bundle; four times this once unpacked.")
    bundle_text_bytes: int = _limit(
        2 * MEBIBYTE, "Titles, summaries and reasons of the runs in an imported bundle, together."
    )
    roster_bytes: int = _limit(4 * MEBIBYTE, "Size of a roster file.")
    upload_bytes: int = _limit(64 * MEBIBYTE, "Size of a dataset's upload, all its files together.")
    datasets_per_instructor: int = _limit(20, "Imported datasets of one instructor.")
    versions_per_instructor: int = _limit(
        40, "Earlier versions of datasets that one instructor keeps."
    )
    jobs_at_once: int = _limit(1, "Imports and proofs at work. Each takes a run worker meanwhile.")
    job_seconds: int = _limit(600, "An import or a proof is stopped after this long.")
    bundles_per_minute: int = _limit(
        30, "Imports, exports, shares and rebuilds by one visitor in a minute."
    )
    visitors_per_minute: int = _limit(1200, "New visitors from one address in a minute.")
    actions_per_minute: int = _limit(
        600, "Tool calls, runs, opens and resets by one visitor in a minute."
    )
    sign_ins_per_minute: int = _limit(
        10,
        "Wrong passwords for one email address in a minute, from one network address or known "
        "device.",
    )
    wrong_passwords_per_minute: int = _limit(
        50, "Wrong passwords for one email address in a minute, from all unknown devices together."
    )
    passwords_per_minute: int = _limit(600, "Sign-ups and sign-ins from one address in a minute.")
    mails_per_minute: int = _limit(2, "Links mailed to one email address in a minute.")
    wrong_codes_per_minute: int = _limit(300, "Wrong class codes from one address in a minute.")

    @property
    def own_host(self) -> str:
        """A Host header that the site accepts."""
        return next(iter(self.allowed_hosts), "*").lstrip(".").replace("*", "localhost")

    @field_validator("allowed_hosts", "scenarios", "sso_domains", mode="before")
    @classmethod
    def _split_commas(cls, value: Any) -> Any:
        if isinstance(value, str):
            return tuple(part.strip() for part in value.split(",") if part.strip())
        return value

    @field_validator(*_SCHEMES)
    @classmethod
    def _check_scheme(cls, value: str, info: ValidationInfo) -> str:
        schemes = _SCHEMES[str(info.field_name)]
        if value and value.partition("://")[0] not in schemes:
            raise ValueError(f"it must start with {' or '.join(f'{s}://' for s in schemes)}")
        return value

    @field_validator("home", "cache")
    @classmethod
    def _make_absolute(cls, value: Path) -> Path:
        return value.expanduser().resolve()


def load_config() -> Config:
    """Read the settings from the environment, or refuse and name the variable at fault."""
    try:
        return Config()
    except ValidationError as error:
        faults = (f"{PREFIX}{str(f['loc'][0]).upper()}: {f['msg']}" for f in error.errors())
        raise SetupFailed("; ".join(faults)) from None
