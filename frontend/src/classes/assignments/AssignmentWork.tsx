import "./assignments.css";

import { useDraft } from "../../lib/drafts";
import { formatNumber } from "../../lib/format";
import type { Room } from "../../shell/room";
import { Icon } from "../../ui/Icon";
import { PictureContext } from "../../ui/names";
import { Markup } from "./Markup";
import type { MyAssignment } from "./queries";
import { TaskForm, type Send } from "./TaskForm";

interface Props {
  assignment: MyAssignment;
  room: Room;
  send: Send;
}

/** An assignment's instructions, and one task at a time, beside the room that it is done in. */
export function AssignmentWork({ assignment, room, send }: Props) {
  const { id, tasks, instructions_html: instructions } = assignment;
  const [picked, pick] = useDraft(`assignment ${id}.task`, "");
  const shown = tasks.find((task) => task.id === picked) ?? tasks[0];
  const locked =
    (assignment.closed && "This assignment has closed.") ||
    (room.paused && "Attempts wait until the class goes on.") ||
    (room.moment?.past && "Go back to now to submit.");
  return (
    <PictureContext value={room.world}>
      {instructions && (
        <details open={tasks.every(({ score }) => score === null) || undefined}>
          <summary>Instructions</summary>
          <Markup html={instructions} />
        </details>
      )}
      <ol className="exercise-steps" hidden={tasks.length < 2}>
        {tasks.map((task, index) => {
          const label = `${task.title}: ${formatNumber(task.score ?? 0)} of ${task.points}`;
          return (
            <li key={task.id}>
              <button
                aria-label={`${index + 1}. ${label}`}
                title={label}
                aria-current={task === shown ? "step" : undefined}
                onClick={() => pick(task.id)}
              >
                <span>
                  {index + 1} {task.score === task.points && <Icon name="check" />}
                </span>
                <progress aria-hidden max={task.points} value={task.score ?? 0} />
              </button>
            </li>
          );
        })}
      </ol>
      {shown && (
        <TaskForm
          key={`${shown.id} ${shown.brief}`}
          name={`assignment ${id} ${shown.id}`}
          task={shown}
          zone={assignment.time_zone}
          run={room.run}
          locked={locked || undefined}
          send={send}
        />
      )}
    </PictureContext>
  );
}
