import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { SignedIn } from "../../account/SignedIn";
import { api, body } from "../../api/client";
import { queryClient, scenariosQuery } from "../../api/queries";
import { aboutUpload } from "../../datasets/about";
import { useDraft } from "../../lib/drafts";
import { formatNumber, humanize } from "../../lib/format";
import { toggled } from "../../lib/sets";
import { useTitle } from "../../lib/hooks";
import { ActionDialog, Opener } from "../../ui/Actions";
import { Check, Field } from "../../ui/Form";
import { Moment } from "../../ui/Page";
import { ErrorNotice } from "../../ui/States";
import { PagedTable } from "../../ui/Table";
import { ownZone } from "../assignments/times";
import { classQuery } from "./classes";

export default function ClassesPage() {
  useTitle("Classes");
  return <SignedIn>{({ role }) => <Classes canMake={role !== "member"} />}</SignedIn>;
}

function Classes({ canMake }: { canMake: boolean }) {
  return (
    <div className="page stack">
      <div className="page-heading">
        <div>
          <h1>Classes</h1>
          <p className="muted">Those that you teach or assist in.</p>
        </div>
        {canMake && (
          <Opener label="New class" icon="plus" className="primary">
            {(close) => <NewClass onClose={close} />}
          </Opener>
        )}
      </div>
      <PagedTable
        label="Classes"
        columns={["Class", "Your role", "Seats", "Made"]}
        queryKey={["classes"]}
        fetchPage={(query) => body(api.GET("/api/v1/classes", { params: { query } }))}
        empty={
          canMake
            ? "No classes yet. Make one, and show its code to your learners."
            : "You have no classes. An admin can make you an instructor."
        }
      >
        {({ id, name, role, instructor, seats, created_at }) => (
          <tr key={id}>
            <th scope="row">
              <Link href={`/classes/${id}`}>{name}</Link>
              {role !== "instructor" && <small>{instructor}</small>}
            </th>
            <td>{humanize(role)}</td>
            <td>{formatNumber(seats)}</td>
            <td>
              <Moment at={created_at} />
            </td>
          </tr>
        )}
      </PagedTable>
      <p className="muted">
        {canMake && (
          <>
            Bring your own network under <Link href="/datasets">Datasets</Link>.{" "}
          </>
        )}
        Here to learn? <Link href="/join">Join a class with its code</Link>.
      </p>
    </div>
  );
}

function NewClass({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const scenarios = useQuery(scenariosQuery);
  const worlds = (scenarios.data ?? []).flatMap((scenario) =>
    scenario.datasets.map((dataset) => ({ scenario, dataset })),
  );
  const [name, setName] = useDraft("class.name", "");
  const [ticked, tick] = useDraft<number[]>("class.worlds", []);
  const [varied, setVaried] = useDraft("class.varied", true);
  const chosen = new Set(ticked);
  const isChosen = (index: number) => worlds.length === 1 || chosen.has(index);

  async function make() {
    const wanted = worlds
      .filter((_, index) => isChosen(index))
      .map(({ scenario, dataset }) => ({ scenario: scenario.id, dataset: dataset.name }));
    if (!wanted.length) throw new Error("Choose at least one network.");
    const asked = { name, scenarios: wanted, varied, time_zone: ownZone() };
    const made = await body(api.POST("/api/v1/classes", { body: asked }));
    queryClient.setQueryData(classQuery(made.id).queryKey, made);
    navigate(`/classes/${made.id}`);
  }

  return (
    <ActionDialog
      draft="class"
      title="New class"
      action="Make the class"
      act={make}
      onClose={onClose}
    >
      <Field label="Name" required value={name} onChange={setName} />
      <fieldset className="field">
        <legend>Each learner gets a copy of</legend>
        {worlds.map(({ scenario, dataset }, index) => (
          <Check
            key={index}
            checked={isChosen(index)}
            onChange={() => tick([...toggled(chosen, index)])}
          >
            {dataset.title} <small>{aboutUpload(dataset) || scenario.summary}</small>
          </Check>
        ))}
      </fieldset>
      <Check checked={varied} onChange={setVaried}>
        Each learner gets their own variants of the exercises
      </Check>
      <p className="muted small">
        To teach on your own city or airline, <Link href="/datasets">import it first</Link>.
      </p>
      <ErrorNotice error={scenarios.error} retry={scenarios.refetch} />
    </ActionDialog>
  );
}
