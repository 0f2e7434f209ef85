import "./assignments.css";

import { useQuery } from "@tanstack/react-query";
import { SignedIn } from "../../account/SignedIn";
import { useTitle } from "../../lib/hooks";
import { NotFoundPage } from "../../pages/NotFoundPage";
import { ErrorPage, Loading } from "../../ui/States";
import { classQuery } from "../staff/classes";
import { AttemptPage } from "./AttemptPage";
import { EditorPage } from "./EditorPage";
import { InsightPage } from "./InsightPage";
import { PreviewPage } from "./PreviewPage";
import { assignmentQuery } from "./queries";
import { SeatWorkPage } from "./SeatWorkPage";

interface Props {
  id: string;
  assignment?: string;
  page?: string;
  /** The id of the seat, the attempt or the preview's sandbox. */
  item?: string;
}

/** The pages that staff have for one assignment. With none named, it is a new one's editor. */
export default function AssignmentPages(props: Props) {
  return <SignedIn>{() => <Loaded {...props} />}</SignedIn>;
}

function Loaded({ id, assignment = "", page, item }: Props) {
  const ofClass = useQuery(classQuery(id));
  const own = useQuery({ ...assignmentQuery({ id, assignment }), enabled: assignment !== "" });
  useTitle(own.data?.title ?? "Assignment");
  const classroom = ofClass.data;
  if (classroom && !assignment) return <EditorPage classroom={classroom} />;
  if (!classroom || !own.data) {
    const { error, refetch } = ofClass.error ? ofClass : own;
    return error ? <ErrorPage error={error} retry={refetch} /> : <Loading>Opening…</Loading>;
  }
  const both = { classroom, assignment: own.data };
  if (!page) return <InsightPage {...both} />;
  if (page === "edit") return <EditorPage {...both} />;
  if (page === "seats" && item) return <SeatWorkPage {...both} seat={item} />;
  if (page === "attempts" && item) return <AttemptPage {...both} attempt={item} />;
  if (page === "preview" && item) return <PreviewPage {...both} sandbox={item} />;
  return <NotFoundPage />;
}
