import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, body } from "../../api/client";
import { eventsQuery, withId } from "../../api/queries";
import type { Sandbox } from "../../api/types";
import { startOf } from "../../shell/history/moment";
import { ActionButton } from "../../ui/Actions";
import { Icon } from "../../ui/Icon";
import { useSit, type Seat } from "./seats";

const TEAM = "/api/v1/seats/{id}/team";
const SHOWN_CHANGES = 5;

interface Props {
  seat: Seat;
  sandbox: Sandbox;
  /** This sandbox's place among the class's worlds. */
  world: number;
}

/** Who is in the learner's team, and in its sandbox, who made the latest changes. */
export function TeamLine({ seat, sandbox, world }: Props) {
  const [, navigate] = useLocation();
  const sit = useSit(seat.id);
  const shared = sandbox.team !== null;
  const { data: members = [] } = useQuery({
    queryKey: ["teammates", seat.id, seat.news],
    queryFn: () => body(api.GET(TEAM, withId(seat.id))),
    placeholderData: keepPreviousData,
  });
  const offset = Math.max(sandbox.events - SHOWN_CHANGES, 0);
  const changed = shared && sandbox.events > 0;
  const events = useQuery({
    ...eventsQuery(sandbox.id, startOf(sandbox), { offset, limit: sandbox.events - offset }),
    enabled: changed,
    placeholderData: keepPreviousData,
  });
  function author(actor: string): string {
    const member = members.find((each) => each.actor === actor);
    if (member) return member.me ? "You" : member.name;
    if (actor.startsWith("seat:")) return "A teammate";
    return actor === "instructor" ? "Staff" : "An agent";
  }
  const [latest, ...earlier] = (changed ? (events.data ?? []) : [])
    .map(({ actor, summary }) => `${author(actor)}: ${summary}`)
    .reverse();
  async function join() {
    const opened = await body(api.POST(TEAM, withId(seat.id)));
    navigate(`/sandboxes/${(opened[world] ?? opened[0])?.id}`);
  }

  return (
    <div className="banner seat-line" role="group" aria-label="Your team">
      <Icon name="people" />
      <p>
        <strong>{shared ? `${sandbox.team}'s sandbox` : "Your team"}</strong>{" "}
        {members.map(({ name }) => name).join(", ")}
      </p>
      {latest && (
        <details className="team-changes">
          <summary aria-live="polite">{latest}</summary>
          {earlier.map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </details>
      )}
      <ActionButton className="compact" act={shared ? () => sit.mutateAsync(world) : join}>
        {shared ? "Go to my own sandbox" : "Go to the team's sandbox"}
      </ActionButton>
    </div>
  );
}
