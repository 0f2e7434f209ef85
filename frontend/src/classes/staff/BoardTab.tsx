import { memo, useCallback, useState } from "react";
import { Link } from "wouter";
import type { Schemas } from "../../api/types";
import { formatNumber, humanize, plural } from "../../lib/format";
import { toggled } from "../../lib/sets";
import { Check } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Search, Table, Totals } from "../../ui/Table";
import { teaches, type Board, type BoardSeat, type Class } from "./classes";
import { Orders, ResetSeats, UndoBanner } from "./Orders";
import { PushStart, SendSurprise } from "./Situations";
import { UnconfirmedBanner } from "./Unconfirmed";

const TASK_TONES = { untried: "", failing: "bad", partial: "warn", passed: "good" };
const RUN_TONES = { queued: "", running: "", finished: "good", failed: "bad", cancelled: "" };

const runFailed = ({ run }: BoardSeat) => run?.state === "failed";
const needsHelp = (seat: BoardSeat) => seat.stuck !== null || runFailed(seat);

export function BoardTab({ classroom, board }: { classroom: Class; board: Board }) {
  const { seats, tasks } = board;
  const [search, setSearch] = useState("");
  const [troubled, setTroubled] = useState(false);
  const [picked, setPicked] = useState(() => new Set<string>());
  const toggle = useCallback((id: string) => setPicked((now) => toggled(now, id)), []);
  const chosen = seats.filter(({ id }) => picked.has(id));
  const wanted = search.trim().toLowerCase();
  const shown = seats.filter(
    (seat) => seat.name.toLowerCase().includes(wanted) && (!troubled || needsHelp(seat)),
  );
  const count = (test: (seat: BoardSeat) => unknown) => seats.filter(test).length;
  const [stuck, failed] = [count((seat) => seat.stuck), count(runFailed)];

  return (
    <>
      <Totals
        totals={[
          ["Here now", formatNumber(count((seat) => seat.here))],
          ["Joined", `${formatNumber(count((seat) => seat.joined))} of ${seats.length}`],
          ["Runs waiting", formatNumber(count(({ run }) => run?.state === "queued"))],
          ["Stuck", formatNumber(stuck), stuck ? "warn" : ""],
          ["Failed runs", formatNumber(failed), failed ? "bad" : ""],
        ]}
      />
      <UndoBanner id={classroom.id} />
      <UnconfirmedBanner id={classroom.id} />
      <div className="row">
        <Search label="Find a learner" value={search} onChange={setSearch} />
        <Check checked={troubled} onChange={setTroubled}>
          Needs help
        </Check>
        {teaches(classroom) && <PushStart classroom={classroom} />}
        {teaches(classroom) && <SendSurprise classroom={classroom} />}
        <ResetSeats classroom={classroom} seats={chosen} onDone={() => setPicked(new Set())} />
      </div>
      {shown.length ? (
        <Table
          label="Board"
          className="board"
          columns={[
            "Learner",
            ...tasks.map(({ title }, index) => (
              <>
                {title}
                <small>{count((seat) => seat.tasks[index]?.state === "passed")} passed</small>
              </>
            )),
            ...(tasks.length ? ["Exercises"] : []),
            "Latest run",
            "",
          ]}
        >
          {shown.map((seat) => (
            <Row
              key={seat.id}
              classId={classroom.id}
              seat={seat}
              tasks={tasks}
              picked={picked.has(seat.id)}
              onToggle={toggle}
            />
          ))}
        </Table>
      ) : (
        <p className="empty card">
          {seats.length
            ? "Nobody matches."
            : "Nobody has joined yet. Show how to join, or import a roster under Seats."}
        </p>
      )}
      <Orders id={classroom.id} />
    </>
  );
}

interface RowProps {
  classId: string;
  seat: BoardSeat;
  tasks: Board["tasks"];
  picked: boolean;
  onToggle: (id: string) => void;
}

// A large class's board comes several times a second, with few rows changed.
const Row = memo(function Row({ classId, seat, tasks, picked, onToggle }: RowProps) {
  const { id, name, here, joined, stuck, run } = seat;
  return (
    <tr data-help={needsHelp(seat)}>
      <th scope="row">
        <Check checked={picked} onChange={() => onToggle(id)}>
          {name}{" "}
          <span className={`tag ${here ? "good" : ""}`}>
            {here ? "Here" : joined ? "Away" : "Not joined"}
          </span>
          {stuck && <small className="stuck">Stuck: {stuck}</small>}
        </Check>
      </th>
      {seat.tasks.map((task, index) => (
        <td key={index}>
          <TaskCell task={task} points={tasks[index]?.points ?? 0} />
        </td>
      ))}
      {tasks.length > 0 && <td>{seat.score}</td>}
      <td className="board-run">
        {run && <span className={`tag ${RUN_TONES[run.state]}`}>{humanize(run.state)}</span>}
        {runFailed(seat) && <small>{run?.reason}</small>}
      </td>
      <td className="actions">
        {joined && (
          <Link
            href={`/classes/${classId}/seats/${id}`}
            className="button compact"
            aria-label={`Look at the sandbox of ${name}`}
          >
            <Icon name="eye" />
            Look
          </Link>
        )}
      </td>
    </tr>
  );
});

function TaskCell({ task, points }: { task: Schemas["TaskState"]; points: number }) {
  const { state, score, attempts, reason } = task;
  if (state === "untried") {
    return (
      <span className="muted" role="img" aria-label="Not tried">
        –
      </span>
    );
  }
  return (
    <>
      <span className={`tag ${TASK_TONES[state]}`} title={reason ?? undefined}>
        {state === "passed" && <Icon name="check" />}
        {score} of {points}
      </span>
      {state !== "passed" && <small>{plural(attempts, "attempt")}</small>}
    </>
  );
}
