import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { forgetVisitor } from "../../api/queries";
import { formatMoment } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { Dialog } from "../../ui/Dialog";
import { ErrorNotice } from "../../ui/States";
import { SeatCode } from "../SeatCode";
import { leaveSeat, type Seat } from "./seats";

export function SeatDialog({ seat, onClose }: { seat: Seat; onClose: () => void }) {
  const [, navigate] = useLocation();
  const leave = useMutation({
    mutationFn: () => leaveSeat(seat.id),
    onSuccess: () => {
      navigate("/join");
      // Once the room has gone, or it would ask for its sandbox again.
      setTimeout(() => void forgetVisitor());
    },
  });
  return (
    <Dialog title={`Your seat in ${seat.class_name}`} onClose={onClose}>
      <p className="muted">
        On another device, open this link, or type the code at {location.host}/seat. Whoever has it
        can work as you, so keep it to yourself.
      </p>
      <SeatCode code={seat.code} />
      {seat.watched_at && (
        <p className="muted small">
          Staff last looked at your sandbox on {formatMoment(seat.watched_at)}.
        </p>
      )}
      <p className="muted small">
        On a shared computer, note the code, then leave the seat. Your work stays.
      </p>
      <div>
        <BusyButton className="compact" busy={leave.isPending} onClick={() => leave.mutate()}>
          Leave this seat
        </BusyButton>
      </div>
      <ErrorNotice error={leave.error} />
    </Dialog>
  );
}
