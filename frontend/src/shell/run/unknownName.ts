import type { Arguments, Run } from "../../api/types";

/** The data of an answer of shape `unknown_name`. */
export interface UnknownName {
  name: string;
  argument: string;
  suggestions: { value: string; label: string }[];
}

export function unknownName(run: Run): UnknownName | undefined {
  const answer = run.steps.at(-1)?.answer;
  return answer?.shape === "unknown_name" ? (answer.data as unknown as UnknownName) : undefined;
}

/** The same arguments, with a suggestion in place of the name that wasn't found. */
export function withSuggestion(
  args: Arguments,
  { name, argument }: UnknownName,
  value: string,
): Arguments {
  const old = args[argument];
  return {
    ...args,
    [argument]: Array.isArray(old)
      ? old.map((item: unknown) => (item === name ? value : item))
      : value,
  };
}
