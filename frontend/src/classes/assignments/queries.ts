import { queryOptions } from "@tanstack/react-query";
import { api, body } from "../../api/client";
import { withId } from "../../api/queries";
import type { Schemas } from "../../api/types";

export type Assignment = Schemas["AssignmentRecord"];
export type MyAssignment = Schemas["LearnerAssignment"];
export type MyTask = Schemas["LearnerTask"];
export type Attempt = Schemas["TaskAttempt"];
export type SeatWork = Schemas["SeatWork"];

/** An assignment, by its class's id and its own. */
export interface Place {
  id: string;
  assignment: string;
}

export const ONE = "/api/v1/classes/{id}/assignments/{assignment}";

export const at = <Path extends Place>(path: Path) => ({ params: { path } });
export const pageOf = ({ id, assignment }: Place) => `/classes/${id}/assignments/${assignment}`;

export const assignmentsQuery = (id: string) =>
  queryOptions({
    queryKey: ["class", id, "assignments"],
    queryFn: () => body(api.GET("/api/v1/classes/{id}/assignments", withId(id))),
  });

export const assignmentQuery = ({ id, assignment }: Place) =>
  queryOptions({
    queryKey: ["class", id, "assignments", assignment],
    queryFn: () => body(api.GET(ONE, at({ id, assignment }))),
  });

export const teamsQuery = (id: string) =>
  queryOptions({
    queryKey: ["class", id, "teams"],
    queryFn: () => body(api.GET("/api/v1/classes/{id}/teams", withId(id))),
  });

export interface PageProps {
  classroom: Schemas["ClassRecord"];
  assignment: Assignment;
}

export const placeOf = ({ classroom, assignment }: PageProps): Place => ({
  id: classroom.id,
  assignment: assignment.id,
});
