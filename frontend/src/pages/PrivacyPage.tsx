import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, body } from "../api/client";
import { meQuery } from "../api/queries";
import { formatNumber, formatSpan as span } from "../lib/format";
import { useTitle } from "../lib/hooks";
import { Panel } from "../ui/Page";
import { ErrorPage, Loading } from "../ui/States";

export default function PrivacyPage() {
  useTitle("What we keep");
  const { data, error, refetch } = useQuery({
    queryKey: ["privacy"],
    queryFn: () => body(api.GET("/api/v1/privacy")),
  });
  const model = useQuery(meQuery).data?.model;
  if (error) return <ErrorPage error={error} retry={refetch} />;
  if (!data) return <Loading>Reading this site's settings…</Loading>;
  return (
    <div className="page stack">
      <h1>What we keep, and for how long</h1>
      <p className="muted">
        These are this site's own settings. Its pages load nothing from other sites, and have no
        analytics.
      </p>
      <Panel title="As a visitor">
        <p>
          One cookie holds a random token that finds your sandboxes, and another guards against
          forged requests. The token is forgotten after {span(data.grant_idle_seconds)} without use,
          or after {span(data.unused_visitor_seconds)} if you never opened a sandbox or joined a
          class.
        </p>
        <p>
          A sandbox keeps your changes, runs, decisions and shared links. It is deleted after{" "}
          {span(data.sandbox_idle_seconds)} without use, and after {span(data.sandbox_max_seconds)}{" "}
          at the latest, unless you sign in. What a reset replaces stays for{" "}
          {span(data.undo_seconds)}, so that you can undo it. Time while the site is down doesn't
          count. You can delete any of yours under <Link href="/sandboxes">My sandboxes</Link>.
        </p>
        <p>
          Lessons from a rescue exercise outlive its sandbox, and go with your token, seat or
          account. Reports that you queue on its tablet stay in this browser until you sync or
          discard them.
        </p>
        <p>
          This browser also remembers your choice of light or dark, and the guides that you dismiss.
        </p>
        <p>Your network address is stored only as a keyed hash, for quotas and blocks.</p>
      </Panel>
      <Panel title="From a course, or by single sign-on">
        <p>
          Your LMS or your sign-on provider tells this site your name, your address and its own id
          for you, and you get an account. An LMS also tells your role and student id, and is sent
          your scores. A cookie guards each such sign-in, for an hour at most.
        </p>
      </Panel>
      <Panel title="Models and agents">
        {model ? (
          <p>
            When you ask a question, or give the model a part in a run, your question and what the
            tools answer go to the provider of this site's model, {model}. The provider's own terms
            say what it keeps. Scripted runs send it nothing.
          </p>
        ) : (
          model === null && (
            <p>
              This site has no language model. Runs are scripted, and nothing goes to a provider.
            </p>
          )
        )}
        <p>
          A question and the model's words stay with their run, so shared links, exports and
          recordings include them. An agent that you connect can read all of that one sandbox.
        </p>
      </Panel>
      <Panel title="In a class">
        <p>
          Your seat has the name that you gave, anything that a roster adds (an email address, a
          student id), and your attempts at the exercises. They stay until the instructor removes
          the seat or deletes the class, and so do its sandboxes.
        </p>
        <p>The class's staff and this site's admins can see all of that.</p>
      </Panel>
      <Panel title="With an account">
        <p>
          Up to {formatNumber(data.sandboxes_per_account)} sandboxes, of{" "}
          {formatNumber(Math.round(data.bytes_per_account / 2 ** 20))} MiB together, stay until you
          delete them or the account. One that is unused for {span(data.hibernate_seconds)}{" "}
          hibernates, and wakes just as you left it. Any more that you bring when you sign in expire
          as a visitor's do, unless you make room.
        </p>
        <p>
          An instructor's uploads are deleted once they are imported. The dataset made from them
          stays, with its earlier versions, until it is removed and no sandbox or class uses it.
        </p>
        <p>
          We keep your email address, your role, hashes of your password and API tokens, and the
          browser and times of each session, until you delete the account. You can export or delete
          it on <Link href="/account">its page</Link>. After that, a keyed hash of the address stays
          until the links that were mailed to it have lapsed.
        </p>
        <p>
          A browser that has signed in keeps a cookie for {span(data.known_device_seconds)}, so that
          someone else's wrong passwords can't lock you out. It names nobody.
        </p>
        <p>
          What instructors, assistants and admins do is logged, and kept for{" "}
          {span(data.audit_seconds)}.
        </p>
      </Panel>
    </div>
  );
}
