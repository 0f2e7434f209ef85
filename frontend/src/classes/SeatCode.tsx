import "./classes.css";

import { TextToCopy } from "../ui/CopyButton";
import { spaced } from "./codes";

/** What leads back to a seat: a code to type, and a link to send. */
export function SeatCode({ code }: { code: string }) {
  return (
    <>
      <p className="class-code">{spaced(code)}</p>
      <TextToCopy text={`${location.origin}/seat#${code}`} />
    </>
  );
}
