import { plural } from "../../lib/format";
import { Disclosure } from "../../shell/evidence/DataView";
import type { Runner } from "../../shell/room";
import { BusyButton } from "../../ui/BusyButton";
import { Icon } from "../../ui/Icon";
import type { Action } from "./types";
import { nameAction } from "./words";

interface Props {
  runner: Runner;
  actions: Action[];
  /** No run has tested these very actions on the day as it is. */
  untested: boolean;
  /** The suggested plan that is in view. */
  inView?: { name: string; actions: Action[] };
  onChange: (actions: Action[]) => void;
  onAdd: () => void;
  onSelect: (flight: string) => void;
}

/** The actions of the plan in view, and a plan built by hand, which is tested like any other. */
export function OwnPlan({ runner, actions, untested, inView, onChange, onAdd, onSelect }: Props) {
  return (
    <section className="desk stack" aria-label="Plans">
      {!!inView?.actions.length && (
        <Disclosure
          title={`What ${inView.name} does`}
          note={plural(inView.actions.length, "action")}
        >
          <ol className="desk-list" aria-label={`Actions of ${inView.name}`}>
            {inView.actions.map((action, at) => (
              <li key={at}>
                <button className="link" onClick={() => onSelect(action.flight)}>
                  {nameAction(action)}
                </button>
              </li>
            ))}
          </ol>
        </Disclosure>
      )}
      {actions.length > 0 && (
        <p>
          <strong>Your plan</strong>{" "}
          <span className={`tag ${untested ? "warn" : "good"}`}>
            {untested ? "Untested" : "Tested"}
          </span>
        </p>
      )}
      {actions.length > 0 && (
        <ol className="desk-list" aria-label="Your actions">
          {actions.map((action, at) => (
            <li key={at}>
              <span>{nameAction(action)}</span>
              <button
                className="button quiet compact"
                aria-label={`Remove: ${nameAction(action)}`}
                onClick={() => onChange(actions.toSpliced(at, 1))}
              >
                <Icon name="cross" />
              </button>
            </li>
          ))}
        </ol>
      )}
      <div className="row">
        <BusyButton className="compact" icon="plus" busy={false} onClick={onAdd}>
          {actions.length ? "Add an action" : "Build a plan"}
        </BusyButton>
        {actions.length > 0 ? (
          <>
            <BusyButton
              className="compact primary"
              icon="fork"
              busy={runner.busy}
              onClick={() => runner.start.mutate({ procedure: "review", arguments: { actions } })}
            >
              Verify my plan
            </BusyButton>
            <button className="button quiet compact" onClick={() => onChange([])}>
              Clear
            </button>
          </>
        ) : (
          !!inView?.actions.length && (
            <button className="button quiet compact" onClick={() => onChange(inView.actions)}>
              Start from {inView.name}
            </button>
          )
        )}
      </div>
    </section>
  );
}
