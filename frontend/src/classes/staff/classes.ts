import { queryOptions } from "@tanstack/react-query";
import { api, body } from "../../api/client";
import { queryClient, withId } from "../../api/queries";
import type { Schemas } from "../../api/types";

export type Class = Schemas["ClassRecord"];
export type Board = Schemas["Board"];
export type Seat = Schemas["SeatEntry"];
export type BoardSeat = Schemas["BoardSeat"];

export const classQuery = (id: string) =>
  queryOptions({
    queryKey: ["class", id],
    queryFn: () => body(api.GET("/api/v1/classes/{id}", withId(id))),
  });

export const boardQuery = (id: string) =>
  queryOptions({
    queryKey: ["board", id],
    queryFn: () => body(api.GET("/api/v1/classes/{id}/board", withId(id))),
  });

export const seatsQuery = (id: string) =>
  queryOptions({
    queryKey: ["class", id, "seats"],
    queryFn: () => body(api.GET("/api/v1/classes/{id}/seats", withId(id))),
    staleTime: 0,
  });

export const withSeat = (id: string, seat: string) => ({ params: { path: { id, seat } } });

/** The board is left out: its socket keeps it up to date. */
export const refreshClass = (id: string): Promise<void> =>
  queryClient.invalidateQueries({ queryKey: ["class", id] });

/** Waits for a call that changes a class, and then for the page to show it. */
export async function changing<Data>(id: string, call: Parameters<typeof body<Data>>[0]) {
  const data = await body(call);
  await refreshClass(id);
  return data;
}

export const changeClass = (id: string, change: Schemas["ClassChange"]) =>
  changing(id, api.PATCH("/api/v1/classes/{id}", { ...withId(id), body: change }));

export const teaches = ({ role }: Class): boolean => role !== "assistant";
