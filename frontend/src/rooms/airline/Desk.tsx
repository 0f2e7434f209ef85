import { useQuery } from "@tanstack/react-query";
import { ask } from "../../api/answers";
import { refreshSandbox } from "../../api/queries";
import type { Sandbox } from "../../api/types";
import { formatNumber, plural } from "../../lib/format";
import { Disclosure } from "../../shell/evidence/DataView";
import { Statements } from "../../shell/evidence/Statements";
import type { Runner } from "../../shell/room";
import { ActionButton, Opener } from "../../ui/Actions";
import { ErrorNotice, Loading } from "../../ui/States";
import { RulesDialog } from "./RulesDialog";
import type { Fragility, Schedule } from "./types";
import { nameWindow } from "./words";

interface Props {
  sandbox: Sandbox;
  schedule: Schedule;
  runner: Runner;
  onSelect: (flight: string) => void;
}

/** What is disrupted now, the rules, and where the schedule is weakest. */
export function Desk({ sandbox, schedule, runner, onSelect }: Props) {
  async function lift(disruption: number) {
    await ask(sandbox.id, "lift", { disruption });
    await refreshSandbox(sandbox.id);
  }
  return (
    <section className="desk stack" aria-label="Operations desk">
      {schedule.disruptions.length > 0 && (
        <ul className="desk-list" aria-label="Disruptions in force" inert={runner.busy}>
          {schedule.disruptions.map((each) => (
            <li key={each.id}>
              <span>{nameWindow(each)}</span>
              <ActionButton
                className="compact"
                aria-label={`Lift: ${nameWindow(each)}`}
                act={() => lift(each.id)}
              >
                Lift
              </ActionButton>
            </li>
          ))}
        </ul>
      )}
      <div className="row" inert={runner.busy}>
        <Opener label="Weights and limits" className="compact">
          {(close) => (
            <RulesDialog sandboxId={sandbox.id} {...{ schedule, runner }} onClose={close} />
          )}
        </Opener>
        {schedule.disruptions.length > 0 && (
          <button
            className="button quiet compact"
            onClick={() => runner.start.mutate({ procedure: "review", arguments: {} })}
          >
            Measure again
          </button>
        )}
      </div>
      {schedule.notes.length > 0 && (
        <Disclosure title="The desk's log">
          {schedule.notes.slice(-20).map((text, at) => (
            <p key={at}>{text}</p>
          ))}
        </Disclosure>
      )}
      <Disclosure title="The most fragile hand-offs">
        <Fragile sandbox={sandbox} onSelect={onSelect} />
      </Disclosure>
    </section>
  );
}

function Fragile({ sandbox, onSelect }: Pick<Props, "sandbox" | "onSelect">) {
  const asked = useQuery({
    queryKey: ["fragile", sandbox.id, sandbox.revision],
    queryFn: () => ask(sandbox.id, "fragile_hand_offs"),
    staleTime: Infinity,
  });
  if (asked.error) return <ErrorNotice error={asked.error} retry={asked.refetch} />;
  if (!asked.data) return <Loading>Probing every hand-off…</Loading>;
  const { minutes, hand_offs } = asked.data.data as Fragility;
  return (
    <div className="stack">
      <h3 className="visually-hidden">Fragile hand-offs</h3>
      <p className="muted">
        The delay that each would pass on, were its inbound {minutes} minutes late.
      </p>
      <ol className="desk-list" aria-label="Fragile hand-offs">
        {hand_offs.map(({ inbound, outbound, airport, via, slack, flights, minutes }) => (
          <li key={`${inbound} ${outbound}`}>
            <span>
              <button className="link" onClick={() => onSelect(inbound)}>
                {inbound}
              </button>{" "}
              to {outbound} at {airport}
              <small className="muted">
                {via === "both" ? "Aircraft and crew" : `The ${via}`}, {slack} min of slack
              </small>
            </span>
            <span>
              <b>{formatNumber(minutes)} min</b>
              <small className="muted">{plural(flights, "flight")}</small>
            </span>
          </li>
        ))}
      </ol>
      <Statements queries={asked.data.queries} />
    </div>
  );
}
