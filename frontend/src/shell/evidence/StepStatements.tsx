import { useQuery } from "@tanstack/react-query";
import { stepQuery } from "../../api/queries";
import type { Query } from "../../api/types";
import { ErrorNotice, Loading } from "../../ui/States";
import { Statements } from "./Statements";

interface Props {
  queries: Query[];
  number: number;
  /** The run that has the step, if its queries may have come without their text. */
  run?: string;
}

/** A room gets its steps without their Cypher, which is fetched when one is opened. */
export function StepStatements({ queries, number, run }: Props) {
  const brief = run !== undefined && queries.some(({ cypher }) => !cypher);
  const whole = useQuery({ ...stepQuery(run ?? "", number), enabled: brief });
  if (!brief) return <Statements queries={queries} />;
  if (whole.data?.answer) return <Statements queries={whole.data.answer.queries} />;
  if (whole.error) return <ErrorNotice error={whole.error} retry={whole.refetch} />;
  return <Loading>Fetching the Cypher…</Loading>;
}
