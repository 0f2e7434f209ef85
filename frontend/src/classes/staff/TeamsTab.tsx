import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { withId } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { plural } from "../../lib/format";
import { toggled } from "../../lib/sets";
import { ActionDialog, ConfirmButton, Opener } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { Check, Field, Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/States";
import { Table } from "../../ui/Table";
import { teamsQuery } from "../assignments/queries";
import { changing, seatsQuery, teaches, type Class, type Seat } from "./classes";
import { SendSurprise } from "./Situations";

type Team = Schemas["Team"];

const TEAM = "/api/v1/classes/{id}/teams/{team}";

export function TeamsTab({ classroom }: { classroom: Class }) {
  const { id } = classroom;
  const { data: teams = [], error, refetch } = useQuery(teamsQuery(id));
  const seats = useQuery(seatsQuery(id)).data ?? [];
  const [size, setSize] = useState("3");
  const draw = useMutation({
    mutationFn: () =>
      changing(
        id,
        api.POST("/api/v1/classes/{id}/team-draws", {
          ...withId(id),
          body: { size: Number(size) },
        }),
      ),
  });
  const alone = seats.filter((seat) => !teams.some((team) => team.seats.includes(seat.id)));
  const shared = { id, seats, teams };
  return (
    <>
      <p className="muted">
        A team shares one sandbox of each network, beside its members' own.{" "}
        {alone.length > 0 && `${plural(alone.length, "learner has", "learners have")} no team.`}
      </p>
      <div className="row">
        <Opener label="New team" icon="plus" className="primary">
          {(close) => <TeamDialog {...shared} onClose={close} />}
        </Opener>
      </div>
      {alone.length > 0 && (
        <Form className="inline-form" submits={draw}>
          <Field
            label="Team size"
            type="number"
            min={2}
            max={12}
            required
            value={size}
            onChange={setSize}
          />
          <BusyButton type="submit" busy={draw.isPending}>
            Draw teams for them
          </BusyButton>
        </Form>
      )}
      <ErrorNotice error={draw.error} />
      <ErrorNotice error={error} retry={refetch} />
      {teams.length > 0 && (
        <Table label="Teams" columns={["Team", "Members", ""]}>
          {teams.map((team) => (
            <tr key={team.id}>
              <th scope="row">{team.name}</th>
              <td>
                {seats
                  .flatMap((seat) => (team.seats.includes(seat.id) ? seat.name : []))
                  .join(", ")}
              </td>
              <td>
                <div className="row">
                  <Opener label="Change" aria-label={`Change ${team.name}`} className="compact">
                    {(close) => <TeamDialog {...shared} team={team} onClose={close} />}
                  </Opener>
                  {teaches(classroom) && <SendSurprise classroom={classroom} team={team} />}
                  {teaches(classroom) && (
                    <ConfirmButton
                      label="Delete"
                      aria-label={`Delete ${team.name}`}
                      className="compact"
                      title={`Delete ${team.name}?`}
                      action="Delete team"
                      act={() =>
                        changing(id, api.DELETE(TEAM, { params: { path: { id, team: team.id } } }))
                      }
                    >
                      <p>Its sandboxes go with it. Its members keep their scores.</p>
                    </ConfirmButton>
                  )}
                </div>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}

interface Props {
  id: string;
  seats: Seat[];
  teams: Team[];
  team?: Team;
  onClose: () => void;
}

function TeamDialog({ id, seats, teams, team, onClose }: Props) {
  const [name, setName] = useState(team?.name ?? "");
  const [members, setMembers] = useState<ReadonlySet<string>>(new Set(team?.seats));
  const body = { name, seats: [...members] };
  const save = () =>
    changing(
      id,
      team
        ? api.PUT(TEAM, { params: { path: { id, team: team.id } }, body })
        : api.POST("/api/v1/classes/{id}/teams", { ...withId(id), body }),
    );
  return (
    <ActionDialog
      title={team?.name ?? "New team"}
      action="Save the team"
      act={save}
      onClose={onClose}
    >
      <Field label="Name" required value={name} onChange={setName} />
      <fieldset className="field">
        <legend>Members</legend>
        {seats.map((seat) => {
          const other = teams.find((each) => each !== team && each.seats.includes(seat.id));
          return (
            <Check
              key={seat.id}
              checked={members.has(seat.id)}
              onChange={() => setMembers(toggled(members, seat.id))}
            >
              {seat.name} {other && <small>Now in {other.name}</small>}
            </Check>
          );
        })}
      </fieldset>
    </ActionDialog>
  );
}
