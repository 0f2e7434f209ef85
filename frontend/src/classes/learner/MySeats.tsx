import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { BusyButton } from "../../ui/BusyButton";
import { ErrorNotice } from "../../ui/States";
import { SeatDialog } from "./SeatDialog";
import { learnerQuery, seatsQuery, useSit, type Seat } from "./seats";

export default function MySeats() {
  const seats = useQuery(seatsQuery);
  if (seats.error) return <ErrorNotice error={seats.error} retry={seats.refetch} />;
  if (!seats.data?.length) return null;
  return (
    <ul className="sandboxes card" aria-label="Seats">
      {seats.data.map((seat) => (
        <SeatRow key={seat.id} seat={seat} />
      ))}
    </ul>
  );
}

function SeatRow({ seat }: { seat: Seat }) {
  const [showing, setShowing] = useState(false);
  const name = useQuery(learnerQuery(seat.id)).data?.name;
  const sit = useSit(seat.id);
  const { worlds } = seat;
  return (
    <li>
      <div id={seat.id}>
        <h2>
          {seat.class_name} <span className="tag good">Class</span>{" "}
          {seat.paused && <span className="tag warn">Paused</span>}
        </h2>
        <p className="muted small">
          {name && `Seated as ${name}. `}
          {seat.points > 0 && `${seat.score} of ${seat.points} points.`}
        </p>
        <ErrorNotice error={sit.error} />
      </div>
      <div className="row">
        {worlds.map(({ title }, world) => (
          <BusyButton
            key={world}
            className="primary"
            aria-describedby={seat.id}
            busy={sit.isPending && sit.variables === world}
            onClick={() => sit.mutate(world)}
          >
            {worlds.length > 1 ? `Open ${title}` : "Open"}
          </BusyButton>
        ))}
        <button className="button" aria-describedby={seat.id} onClick={() => setShowing(true)}>
          My seat
        </button>
      </div>
      {showing && <SeatDialog seat={seat} onClose={() => setShowing(false)} />}
    </li>
  );
}
