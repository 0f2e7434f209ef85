import "./classes.css";

import { useId } from "react";
import { CopyButton } from "../ui/CopyButton";
import { spaced } from "./codes";

export function LinkToCopy({ url }: { url: string }) {
  const id = useId();
  return (
    <div className="class-link">
      <code id={id}>{url}</code>
      <CopyButton target={id} label="Copy link" />
    </div>
  );
}

/** What leads back to a seat: a code to type, and a link to send. */
export function SeatCode({ code }: { code: string }) {
  return (
    <>
      <p className="class-code">{spaced(code)}</p>
      <LinkToCopy url={`${location.origin}/seat#${code}`} />
    </>
  );
}
