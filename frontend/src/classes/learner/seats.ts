import { queryOptions, useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, body } from "../../api/client";
import { queryClient, sandboxQuery, withId } from "../../api/queries";
import type { Schemas } from "../../api/types";

export type Seat = Schemas["SeatRecord"];
export type Seated = Schemas["Seated"];

export const seatsQuery = queryOptions({
  queryKey: ["seats"],
  queryFn: () => body(api.GET("/api/v1/seats")),
  staleTime: 0,
});

export const seatQuery = (id: string) =>
  queryOptions({
    queryKey: ["seat", id],
    queryFn: () => body(api.GET("/api/v1/seats/{id}", withId(id))),
  });

/** The one thing about a seat that needs the accounts' database. Pages do without it. */
export const learnerQuery = (id: string) =>
  queryOptions({
    queryKey: ["learner", id],
    queryFn: () => body(api.GET("/api/v1/seats/{id}/learner", withId(id))),
    staleTime: 60_000,
    refetchInterval: false,
  });

export const leaveSeat = (id: string) => body(api.DELETE("/api/v1/seats/{id}", withId(id)));

/** Goes to the room of one of a seat's worlds. */
export function useEnter() {
  const [, navigate] = useLocation();
  return ({ sandboxes, ...seat }: Seated, { world = 0, replace = false } = {}) => {
    queryClient.setQueryData(seatQuery(seat.id).queryKey, seat);
    for (const each of sandboxes) queryClient.setQueryData(sandboxQuery(each.id).queryKey, each);
    const sandbox = sandboxes[world];
    navigate(sandbox ? `/sandboxes/${sandbox.id}` : "/sandboxes", { replace });
  };
}

/** Opens a world of a seat, afresh if its sandbox has expired. */
export function useSit(id: string) {
  const enter = useEnter();
  return useMutation<Seated, Error, number>({
    mutationFn: () => body(api.POST("/api/v1/seats/{id}/sandboxes", withId(id))),
    onSuccess: (seated, world) => enter(seated, { world }),
  });
}
