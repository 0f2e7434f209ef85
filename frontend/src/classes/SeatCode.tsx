import "./classes.css";

import { TextToCopy } from "../ui/CopyButton";
import { Field, type FieldProps } from "../ui/Form";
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

/** For typing a class's code or a seat's. */
export function CodeField(props: FieldProps) {
  return (
    <Field
      className="class-code-input"
      required
      autoCapitalize="characters"
      spellCheck={false}
      {...props}
    />
  );
}
