import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { isGone } from "../../api/problem";
import { BusyButton } from "../../ui/BusyButton";
import { ErrorNotice, Loading, StatePage } from "../../ui/States";
import { seatQuery, useSit } from "./seats";

export function OutOfSeat() {
  return (
    <StatePage icon="people" title="You are no longer in this seat">
      <p className="muted" role="alert">
        Your instructor removed it, gave it a new code or deleted the class, or you left it in
        another tab. If it has a new code, your work is still there.
      </p>
      <div className="row">
        <Link href="/seat" className="button primary">
          Type a seat code
        </Link>
        <Link href="/join" className="button">
          Join a class
        </Link>
      </div>
    </StatePage>
  );
}

/** A seat's sandbox has gone: either with the seat, or because an admin deleted it. */
export default function SeatGone({ id }: { id: string }) {
  const seat = useQuery({ ...seatQuery(id), refetchOnMount: "always" });
  const sit = useSit(id);
  if (!seat.isFetchedAfterMount) return <Loading>Finding your seat…</Loading>;
  if (isGone(seat.error)) return <OutOfSeat />;
  return (
    <StatePage icon="clock" title="This sandbox is gone">
      <p className="muted">You still have your seat and your scores.</p>
      <BusyButton className="primary" busy={sit.isPending} onClick={() => sit.mutate(0)}>
        Open a fresh sandbox
      </BusyButton>
      <ErrorNotice error={sit.error} />
    </StatePage>
  );
}
