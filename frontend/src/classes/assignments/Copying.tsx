/** Taking an assignment, or a whole class, to next term. */
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, body } from "../../api/client";
import { allPages } from "../../api/pages";
import { accountQuery, withId } from "../../api/queries";
import { ActionDialog, Opener } from "../../ui/Actions";
import { Choice, Field } from "../../ui/Form";
import { changing, type Class } from "../staff/classes";
import { at, ONE, pageOf, type Place } from "./queries";

function Days({ days, onChange }: { days: string; onChange: (days: string) => void }) {
  const help = "The hour on the class's clock stays the same.";
  return <Field label="Days later" type="number" required value={days} {...{ help, onChange }} />;
}

export function CopyAssignment({ place }: { place: Place }) {
  return (
    <Opener label="Copy" icon="copy">
      {(close) => <CopyDialog place={place} onClose={close} />}
    </Opener>
  );
}

function CopyDialog({ place, onClose }: { place: Place; onClose: () => void }) {
  const [, navigate] = useLocation();
  const [into, setInto] = useState(place.id);
  const [days, setDays] = useState("0");
  const classes = useQuery({
    queryKey: ["classes", "all"],
    queryFn: () =>
      allPages((offset) => body(api.GET("/api/v1/classes", { params: { query: { offset } } }))),
  });
  const taught = classes.data?.filter(({ role }) => role !== "assistant") ?? [];
  async function copy() {
    const request = { ...at(place), body: { into, days: Number(days) } };
    const made = await changing(into, api.POST(`${ONE}/copy`, request));
    navigate(pageOf({ id: into, assignment: made.id }));
  }
  return (
    <ActionDialog title="Copy this assignment" action="Make the copy" act={copy} onClose={onClose}>
      <p>The copy is a draft, with no attempts.</p>
      <Choice
        label="Into"
        value={into}
        options={taught.map(({ id, name }) => [id, name])}
        onChange={setInto}
      />
      <Days days={days} onChange={setDays} />
    </ActionDialog>
  );
}

export function CopyClass({ classroom }: { classroom: Class }) {
  const [, navigate] = useLocation();
  const [name, setName] = useState(`${classroom.name}, next term`);
  const [days, setDays] = useState("182");
  // Someone who teaches only through an LMS makes classes from there.
  const { data: account } = useQuery(accountQuery);
  if (account?.role === "member") return null;
  async function copy() {
    const request = { ...withId(classroom.id), body: { name, days: Number(days) } };
    const made = await body(api.POST("/api/v1/classes/{id}/copy", request));
    navigate(`/classes/${made.id}/assignments`);
  }
  return (
    <Opener label="Copy to next term" icon="copy">
      {(close) => (
        <ActionDialog title="Copy this class" action="Make the copy" act={copy} onClose={close}>
          <p>The copy has the same datasets, these assignments as drafts, and nobody in it.</p>
          <Field label="The copy's name" required value={name} onChange={setName} />
          <Days days={days} onChange={setDays} />
        </ActionDialog>
      )}
    </Opener>
  );
}
