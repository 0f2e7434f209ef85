"""An admin's routes about people: accounts and roles, blocks, and the audit log."""

import ipaddress
import re
from datetime import datetime
from functools import partial

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.access import blocks, grants
from forkyard.access.blocks import Block, Kind
from forkyard.classes import seats
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.kit.models import Arguments, Data, Text
from forkyard.storage.store import Store, moment
from forkyard.web.common import callers
from forkyard.web.common.endpoint import reply
from forkyard.web.common.openapi import PAGED, SEARCHED, operation
from forkyard.web.common.privileged import AdminEndpoint
from forkyard.web.common.schemas import Message, Page
from tenants.accounts import accounts, admin_cache, password_links
from tenants.accounts.accounts import Account, Role
from tenants.accounts.records import AccountEntry, AccountRecord, EmailAddress, Invited
from tenants.admin import audit
from tenants.admin.audit import AuditRecord
from tenants.privacy import personal_data


class RoleChange(Arguments):
    role: Role


class NewAccount(EmailAddress):
    role: Role


class NewBlock(Arguments):
    target: Text = Field(
        description="A sandbox's `owner` or `address`, an account's `owner`, or an IP address."
    )
    reason: Message = ""


class BlockRecord(Data):
    key: str
    kind: Kind
    email: str | None = Field(description="Of a blocked account.")
    reason: str
    created_at: datetime


class AccountPage(Page[AccountEntry]):
    """By address."""


class BlockPage(Page[BlockRecord]):
    """Newest first."""


class AuditPage(Page[AuditRecord]):
    """Newest first."""


def emails_by_owner(store: Store, owners: list[str]) -> dict[str, str]:
    ids = [owner.removeprefix(grants.ACCOUNT_PREFIX) for owner in owners]
    emails = accounts.emails_of(store.config, ids)
    return {grants.owner_of(account_id): email for account_id, email in emails.items()}


def hash_if_address(store: Store, text: str) -> str | None:
    try:
        return callers.hash_address(store, str(ipaddress.ip_address(text)))
    except ValueError:
        return None


def _entries(store: Store, found: list[Account]) -> list[AccountEntry]:
    owners = [grants.owner_of(account.id) for account in found]
    blocked = blocks.blocked_keys(store, owners)
    return [
        AccountEntry(**dict(AccountRecord.of(account)), owner=owner, blocked=owner in blocked)
        for account, owner in zip(found, owners, strict=True)
    ]


def _block_records(store: Store, found: list[Block]) -> list[BlockRecord]:
    emails = emails_by_owner(store, [block.key for block in found])
    return [
        BlockRecord(
            **vars(block) | {"created_at": moment(block.created_at)}, email=emails.get(block.key)
        )
        for block in found
    ]


class Accounts(AdminEndpoint):
    @operation("list_accounts", {200: AccountPage}, parameters=SEARCHED)
    def get(self, request: Request) -> Response:
        """Accounts, by part of their address, or by role."""
        search = partial(accounts.search, self.store.config, self.search)
        return self.page(AccountPage, lambda *span: _entries(self.store, search(*span)))

    @operation("invite_account", {201: Invited}, body=NewAccount)
    def post(self, request: Request) -> Response:
        """Make an account, and mail it a link that sets its password. A repeat replaces it."""
        config, given = self.store.config, self.body(NewAccount)
        email = accounts.checked_email(given.email)
        account = accounts.create(config, email) or accounts.with_email(config, email)
        if account is None or not account.invited:
            raise Conflict("This address has an account. Change its role.", code="email_taken")
        accounts.set_role(config, account, given.role)
        self.details = {"account": account.id, "role": given.role}
        invited = password_links.invite(config, self.site, account)
        self.details["mail"] = invited.mail
        return reply(invited, 201)


class OneAccount(AdminEndpoint):
    def chosen(self, account_id: str) -> Account:
        if account := accounts.find(self.store.config, account_id):
            return account
        raise NotFound("There is no such account.")

    @operation("change_role", {200: AccountEntry}, body=RoleChange)
    def patch(self, request: Request, account: str) -> Response:
        """Change a role, at once. A former instructor's classes stay, for admins to run."""
        role, chosen = self.body(RoleChange).role, self.chosen(account)
        self.details = {"from": chosen.role, "role": role}
        owner = grants.owner_of(account)
        if role == "admin" and blocks.blocked_keys(self.store, [owner]):
            raise Conflict("This account is blocked. Lift the block first.", code="admin_block")
        accounts.set_role(self.store.config, chosen, role)
        admin_cache.update(self.store, chosen)
        seats.release(self.store, owner, "watcher")
        return reply(_entries(self.store, [chosen])[0])

    @operation("delete_account", {204: None})
    def delete(self, request: Request, account: str) -> Response:
        """Delete an account and its sandboxes, for good."""
        personal_data.erase(self.services, self.chosen(account), self.caller.grant)
        return Response(status=204)


class Blocks(AdminEndpoint):
    @operation("list_blocks", {200: BlockPage}, parameters=PAGED)
    def get(self, request: Request) -> Response:
        """Who is shut out."""
        listed = partial(blocks.listed, self.store)
        return self.page(BlockPage, lambda *span: _block_records(self.store, listed(*span)))

    @operation("block", {201: BlockRecord}, body=NewBlock)
    def post(self, request: Request) -> Response:
        """Shut out a visitor, an account or an address. Their sandboxes stay until they expire."""
        given = self.body(NewBlock)
        key = hash_if_address(self.store, given.target) or given.target
        kind = self._kind_of(key)
        self.details = {"key": key, "reason": given.reason}
        block = blocks.add(self.store, key, kind, given.reason)
        return reply(_block_records(self.store, [block])[0], 201)

    def _kind_of(self, key: str) -> Kind:
        if re.fullmatch("[0-9a-f]{32}", key):
            return "address"
        if key.startswith(grants.SEAT_PREFIX):
            raise BadInput("That is a seat. Remove it from its class instead.")
        if not re.fullmatch("(visitor|account)-[0-9a-f]{24}", key):
            raise BadInput("Give an IP address, or an owner or address from the list of sandboxes.")
        account = accounts.find(self.store.config, key.removeprefix(grants.ACCOUNT_PREFIX))
        if account and account.role == "admin":
            raise Conflict(
                "An admin can't be blocked. Change their role first.", code="admin_block"
            )
        return "visitor"


class OneBlock(AdminEndpoint):
    @operation("lift_block", {204: None})
    def delete(self, request: Request, block: str) -> Response:
        """Let them in again."""
        if not blocks.lift(self.store, block):
            raise NotFound("There is no such block.")
        return Response(status=204)


class Audit(AdminEndpoint):
    @operation("list_audit", {200: AuditPage}, parameters=SEARCHED)
    def get(self, request: Request) -> Response:
        """What instructors, assistants, admins and the operator have done."""
        return self.page(AuditPage, partial(audit.search, self.store.config, self.search))
