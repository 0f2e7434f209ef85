import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, download } from "../../api/client";
import { withId } from "../../api/queries";
import { useDraft } from "../../lib/drafts";
import { ActionButton, ActionDialog, ConfirmButton, Opener } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Form";
import { Moment } from "../../ui/Page";
import { ErrorNotice } from "../../ui/States";
import { Search, Table } from "../../ui/Table";
import { SeatCode } from "../SeatCode";
import { changing, seatsQuery, teaches, withSeat, type Class, type Seat } from "./classes";
import { MergeDialog, UndoMerge } from "./Merging";
import { mailLinks, MailOutcome } from "./PersonalLinks";
import { Roster } from "./Roster";
import { Unconfirmed } from "./Unconfirmed";

const SEAT = "/api/v1/classes/{id}/seats/{seat}";

export function SeatsTab({ classroom }: { classroom: Class }) {
  const { id } = classroom;
  const seats = useQuery(seatsQuery(id));
  const all = seats.data ?? [];
  const [search, setSearch] = useState("");
  const shown = seats.data?.filter(({ name, email, student_id, merged }) =>
    [name, email, student_id, ...merged]
      .join(" ")
      .toLowerCase()
      .includes(search.trim().toLowerCase()),
  );
  const grades = (format: "csv" | "xlsx") => () =>
    download(api.GET(`/api/v1/classes/{id}/grades.${format}`, { ...withId(id), parseAs: "blob" }));

  return (
    <>
      <Unconfirmed id={id} seats={all} />
      {teaches(classroom) && <Roster id={id} seats={all} />}
      <div className="row">
        <Search label="Find a learner" value={search} onChange={setSearch} />
        {teaches(classroom) && (
          <>
            <ActionButton icon="download" act={grades("csv")}>
              Grades as CSV
            </ActionButton>
            <ActionButton icon="download" act={grades("xlsx")}>
              Grades as xlsx
            </ActionButton>
          </>
        )}
      </div>
      <ErrorNotice error={seats.error} retry={seats.refetch} />
      {shown?.length === 0 && (
        <p className="empty card">{search ? "Nobody matches." : "There are no seats yet."}</p>
      )}
      {!!shown?.length && (
        <Table label="Seats" columns={["Name", "Email", "Student id", "Joined", ""]}>
          {shown.map((seat) => (
            <Row key={seat.id} classroom={classroom} seat={seat} seats={all} />
          ))}
        </Table>
      )}
    </>
  );
}

function Row({ classroom, seat, seats }: { classroom: Class; seat: Seat; seats: Seat[] }) {
  const { id } = classroom;
  return (
    <tr>
      <th scope="row">
        {seat.name} {seat.on_roster && <span className="tag">On the roster</span>}
        {seat.unconfirmed && <span className="tag warn">Unconfirmed</span>}
        {seat.left && <span className="tag warn">Has left the course</span>}
        {seat.merged.length > 0 && <small>Also joined as {seat.merged.join("; ")}</small>}
      </th>
      <td>{seat.email}</td>
      <td data-text>{seat.student_id}</td>
      <td>{seat.joined_at ? <Moment at={seat.joined_at} /> : "Not yet"}</td>
      <td className="actions">
        {seat.merged.length > 0 && <UndoMerge id={id} seat={seat} />}
        <Opener label="Seat code" className="compact">
          {(close) => <CodeDialog id={id} seat={seat} mails={teaches(classroom)} onClose={close} />}
        </Opener>
        <Opener label="Merge" className="compact">
          {(close) => <MergeDialog id={id} seat={seat} seats={seats} onClose={close} />}
        </Opener>
        {teaches(classroom) && (
          <>
            <Opener label="Rename" className="compact">
              {(close) => <Rename id={id} seat={seat} onClose={close} />}
            </Opener>
            <ConfirmButton
              label="Remove"
              className="compact"
              title="Remove this seat?"
              action="Remove seat"
              act={() => changing(id, api.DELETE(SEAT, withSeat(id, seat.id)))}
            >
              <p>{seat.name} loses their sandboxes and scores. This can't be undone.</p>
            </ConfirmButton>
          </>
        )}
      </td>
    </tr>
  );
}

interface DialogProps {
  id: string;
  seat: Seat;
  onClose: () => void;
}

function CodeDialog({ id, seat, mails, onClose }: DialogProps & { mails: boolean }) {
  const mail = useMutation({ mutationFn: () => mailLinks(id, [seat.id]) });
  const renew = useMutation({
    mutationFn: () => changing(id, api.POST(`${SEAT}/code`, withSeat(id, seat.id))),
  });
  return (
    <Dialog title={`The seat of ${seat.name}`} onClose={onClose}>
      <p className="muted">This leads to the seat from any device, at {location.host}/seat.</p>
      <SeatCode code={seat.code} />
      <p className="muted small">
        If the wrong person has the seat, a new code puts every device out of it. The work stays.
      </p>
      <div className="row">
        <BusyButton className="compact" busy={renew.isPending} onClick={() => renew.mutate()}>
          Make a new code
        </BusyButton>
        {mails && seat.email && (
          <BusyButton className="compact" busy={mail.isPending} onClick={() => mail.mutate()}>
            {seat.mailed ? "Mail the link again" : "Mail the link"}
          </BusyButton>
        )}
      </div>
      {mail.data && <MailOutcome report={mail.data} />}
      <ErrorNotice error={renew.error ?? mail.error} />
    </Dialog>
  );
}

function Rename({ id, seat, onClose }: DialogProps) {
  const [name, setName] = useDraft(`rename ${seat.id}.name`, seat.name);
  const act = () => changing(id, api.PATCH(SEAT, { ...withSeat(id, seat.id), body: { name } }));
  return (
    <ActionDialog
      draft={`rename ${seat.id}`}
      title="Rename a learner"
      action="Save"
      act={act}
      onClose={onClose}
    >
      <Field label="Name" required value={name} onChange={setName} />
    </ActionDialog>
  );
}
