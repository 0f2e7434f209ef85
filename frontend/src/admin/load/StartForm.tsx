import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, body } from "../../api/client";
import { useDraft } from "../../lib/drafts";
import { BusyButton } from "../../ui/BusyButton";
import { Choice, Field, Form } from "../../ui/Form";
import { Panel } from "../../ui/Page";
import { ErrorNotice } from "../../ui/States";
import { linkTo, type Profile } from "./loadTests";

const PROFILES: Record<Profile, string> = {
  graph: "The product's statements and logged writes, sent straight to FalkorDB.",
  http: "Tool calls through the real API, with 500 idle sockets open.",
  burst: "Every tenant asks for a sandbox at the same instant, and then uses it.",
  noisy: "One tenant does the heaviest work that there is, while the others are measured.",
};

const NUMBERS = [
  { name: "tenants", label: "Tenants", min: 2, max: 1000 },
  { name: "readers", label: "Readers", min: 0, max: 500 },
  { name: "writers", label: "Writers", min: 0, max: 500 },
  { name: "seconds", label: "Seconds a phase", min: 1, max: 600 },
] as const;

export function StartForm() {
  const [, navigate] = useLocation();
  const [profile, setProfile] = useDraft<Profile>("load-test.profile", "graph");
  const [typed, setTyped] = useDraft<Record<string, string>>("load-test.typed", {});
  const usual = { tenants: profile === "burst" ? 100 : 6, readers: 48, writers: 6, seconds: 10 };
  const start = useMutation({
    mutationFn: () => {
      const chosen = NUMBERS.map(({ name }) => [name, Number(typed[name] ?? usual[name])] as const);
      const plan = { profile, ...usual, ...Object.fromEntries(chosen) };
      return body(api.POST("/api/v1/admin/load-tests", { body: plan }));
    },
    onSuccess: ({ id }) => navigate(linkTo(id)),
  });
  return (
    <Panel title="New load test">
      <Form submits={start} className="load-plan">
        <Choice
          label="Profile"
          value={profile}
          options={(Object.keys(PROFILES) as Profile[]).map((name) => [name, name])}
          onChange={setProfile}
        />
        {NUMBERS.map(({ name, ...field }) => (
          <Field
            key={name}
            {...field}
            type="number"
            required
            value={typed[name] ?? usual[name]}
            onChange={(text) => setTyped({ ...typed, [name]: text })}
          />
        ))}
        <BusyButton type="submit" className="primary" icon="play" busy={start.isPending}>
          Start
        </BusyButton>
      </Form>
      <p className="muted small">
        {PROFILES[profile]} The tenants are temporary, but real visitors will feel the load.
      </p>
      <ErrorNotice error={start.error} />
    </Panel>
  );
}
