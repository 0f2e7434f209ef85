import { useState } from "react";
import type { Room } from "../room";

interface Choice<Value> {
  cue?: string;
  value?: Value;
  whileLoading?: boolean;
}

/**
 * State that the run on show sets to `wanted` whenever `cue` changes, such as the open tab.
 * What a person chose while that run was still being read stands.
 */
export function useRunChoice<Value>(
  { loading }: Room,
  cue: string | undefined,
  wanted: Value | undefined,
): [Value | undefined, (value: Value | undefined) => void] {
  const [choice, setChoice] = useState<Choice<Value>>({});
  if (cue && cue !== choice.cue)
    setChoice({ cue, value: choice.whileLoading ? choice.value : (wanted ?? choice.value) });
  else if (choice.whileLoading && !loading) setChoice({ ...choice, whileLoading: false });
  return [
    choice.value,
    (value) => setChoice((before) => ({ ...before, value, whileLoading: loading })),
  ];
}
