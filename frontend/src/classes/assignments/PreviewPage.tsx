import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, body } from "../../api/client";
import { sandboxQuery, scenariosQuery, withId } from "../../api/queries";
import type { Sandbox, Scenario } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { roomOf } from "../../rooms";
import { useLiveRoom } from "../../shell/useLiveRoom";
import { ActionButton } from "../../ui/Actions";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, ErrorPage, Loading } from "../../ui/States";
import { AssignmentWork } from "./AssignmentWork";
import { termsOf } from "./Attempts";
import { ONE, pageOf, placeOf, type PageProps } from "./queries";

/** The assignment as a learner has it, in a sandbox of the reader's own. Nothing is scored. */
export function PreviewPage({ sandbox: id, ...page }: PageProps & { sandbox: string }) {
  const scenarios = useQuery(scenariosQuery);
  const sandbox = useQuery(sandboxQuery(id));
  const scenario = scenarios.data?.find((each) => each.id === sandbox.data?.scenario);
  if (sandbox.data && scenario)
    return <PreviewRoom {...page} sandbox={sandbox.data} scenario={scenario} />;
  const error = sandbox.error ?? scenarios.error;
  return error ? <ErrorPage error={error} retry={sandbox.refetch} /> : <Loading>Opening…</Loading>;
}

function PreviewRoom(props: PageProps & { sandbox: Sandbox; scenario: Scenario }) {
  const { sandbox, scenario } = props;
  const [, navigate] = useLocation();
  const room = useLiveRoom(sandbox, scenario);
  const [number, setNumber] = useDraft("preview.seed", 1);
  const path = placeOf(props);
  const seed = String(number);
  const { data, error, refetch } = useQuery({
    queryKey: ["class", path.id, "assignments", path.assignment, "preview", seed],
    queryFn: () => body(api.GET(`${ONE}/preview`, { params: { path, query: { seed } } })),
    placeholderData: keepPreviousData,
  });

  function send(task: string, response: Record<string, unknown>) {
    const params = { path: { ...path, task }, query: { seed, sandbox: sandbox.id } };
    return body(api.POST(`${ONE}/tasks/{task}/trials`, { params, body: response }));
  }
  async function end() {
    await body(api.DELETE("/api/v1/sandboxes/{id}", withId(sandbox.id)));
    navigate(pageOf(path), { replace: true });
  }

  const banner = (
    <section className="banner source-banner shared" aria-label="Preview">
      <Icon name="eye" />
      <p>
        <strong>Preview as learner {number}.</strong> Attempts are marked, and not kept.
      </p>
      <button className="button compact" onClick={() => setNumber(number + 1)}>
        Another learner's variants
      </button>
      <ActionButton className="primary compact" act={end}>
        End the preview
      </ActionButton>
    </section>
  );
  const tasks = (
    <section className="exercises assignments stack" aria-label="Assignments">
      <h2>{props.assignment.title}</h2>
      <ErrorNotice error={error} retry={refetch} />
      {data && <p className="muted small">{termsOf(data)}</p>}
      {data && <AssignmentWork assignment={{ ...data, closed: false }} room={room} send={send} />}
    </section>
  );
  const entry = roomOf(scenario.id);
  return <entry.Room room={{ ...room, graded: undefined, banner, tasks }} />;
}
