/** Getting each person on the roster the link to their own seat: by mail, or on paper. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api } from "../../api/client";
import { meQuery, withId } from "../../api/queries";
import { plural } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { ErrorNotice, Loading, Notice } from "../../ui/States";
import { spaced } from "../codes";
import { changing, seatsQuery, type Class, type Seat } from "./classes";

/** To these seats, or to all that haven't had their code. The server sends some at a time. */
export async function mailLinks(id: string, seats?: string[]) {
  for (let sent = 0; ;) {
    const request = { ...withId(id), body: { seats } };
    const report = await changing(id, api.POST("/api/v1/classes/{id}/personal-links", request));
    sent += report.sent;
    if (!report.remaining) return { ...report, sent };
  }
}

export function MailOutcome({ report }: { report: Awaited<ReturnType<typeof mailLinks>> }) {
  const { sent, no_address, refused } = report;
  const toConsole = useQuery(meQuery).data?.sends_mail === false;
  return (
    <Notice tone={refused.length || toConsole ? "warn" : "good"}>
      <p>
        {toConsole
          ? `This site has no mail server, so ${plural(sent, "message")} went to its operator's console. Print the codes instead.`
          : `Mailed ${plural(sent, "link")}.`}{" "}
        {no_address > 0 && `${plural(no_address, "person has", "people have")} no address.`}{" "}
        {refused.length > 0 && `The mail server refused ${refused.join(", ")}.`}
      </p>
    </Notice>
  );
}

export function PersonalLinks({ id, seats }: { id: string; seats: Seat[] }) {
  const mail = useMutation({ mutationFn: () => mailLinks(id) });
  const due = seats.filter(
    (seat) => seat.on_roster && seat.email && !seat.mailed && !seat.left,
  ).length;
  if (!seats.some((seat) => seat.on_roster)) return null;
  return (
    <>
      <p className="muted">
        Each person on the roster has a personal link and code. Whoever comes in with theirs needs
        no confirming.
      </p>
      <div className="row">
        {due > 0 && (
          <BusyButton icon="link" busy={mail.isPending} onClick={() => mail.mutate()}>
            Mail {plural(due, "personal link")}
          </BusyButton>
        )}
        <Link href={`/classes/${id}/codes`} className="button">
          Codes to print
        </Link>
      </div>
      {mail.data && <MailOutcome report={mail.data} />}
      <ErrorNotice error={mail.error} />
    </>
  );
}

export function CodesTab({ classroom: { id, name, join_url } }: { classroom: Class }) {
  const seats = useQuery(seatsQuery(id));
  const rows = seats.data?.filter((seat) => seat.on_roster);
  if (seats.error) return <ErrorNotice error={seats.error} retry={seats.refetch} />;
  if (!rows) return <Loading>Reading the roster…</Loading>;
  if (!rows.length) return <p className="empty card">Import a roster under Seats first.</p>;
  return (
    <>
      <div className="row">
        <button className="button primary" onClick={() => window.print()}>
          Print
        </button>
        <p className="muted">
          Cut them out, and give each to its owner. Keep this page off the projector.
        </p>
      </div>
      <ul className="code-slips" aria-label="Personal codes">
        {rows.map((seat) => (
          <li key={seat.id}>
            <p>
              <strong>{seat.name}</strong> {seat.student_id || seat.email}
            </p>
            <p className="class-code">{spaced(seat.code)}</p>
            <p className="small">
              Your seat in {name}. Type this code at {new URL(join_url).host}/seat, and keep it to
              yourself.
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
