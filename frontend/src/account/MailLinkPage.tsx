import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { useHistoryState, useSearch } from "wouter/use-browser-location";
import { api, body } from "../api/client";
import { meQuery } from "../api/queries";
import { useTitle } from "../lib/hooks";
import { BusyButton } from "../ui/BusyButton";
import { Form } from "../ui/Form";
import { ErrorNotice, Notice } from "../ui/States";
import { EmailField } from "./fields";
import { nextIn, rememberNext, withNext } from "./next";

const PURPOSES = {
  "sign-up": {
    title: "Create an account",
    lead: "An account finds your sandboxes on any device. Give your address, and you get a link to choose your password.",
    path: "/api/v1/accounts",
    question: "Already have one?",
  },
  reset: {
    title: "Reset your password",
    lead: "Give your account's address, and you get a link to choose a new password.",
    path: "/api/v1/password-resets",
    question: "Remembered it?",
  },
} as const;

/** Asks for a link to /password. The answer is the same whether or not the address is known. */
export default function MailLinkPage({ purpose }: { purpose: keyof typeof PURPOSES }) {
  const { title, lead, path, question } = PURPOSES[purpose];
  useTitle(title);
  const next = nextIn(useSearch());
  const typedBefore = useHistoryState<{ email?: string } | null>()?.email;
  const [email, setEmail] = useState(typedBefore ?? "");
  const onConsole = useQuery(meQuery).data?.sends_mail === false;
  const ask = useMutation({
    mutationFn: async () => {
      await body(api.POST(path, { body: { email } }));
      return email;
    },
    onSuccess: () => rememberNext(next),
  });

  return (
    <Form className="page narrow stack" submits={ask}>
      <h1>{title}</h1>
      <p className="muted">{lead}</p>
      <EmailField value={email} onChange={setEmail} />
      <ErrorNotice error={ask.error} />
      {ask.data &&
        (onConsole ? (
          <Notice tone="warn" title="Ask the operator for your link">
            <p>
              This site sends no mail. The link for {ask.data} went to the server's console, so
              whoever runs the site has it.
            </p>
          </Notice>
        ) : (
          <Notice tone="good" title="Check your mail">
            <p>A link is on its way to {ask.data}. If it doesn't come, look in your spam folder.</p>
          </Notice>
        ))}
      <BusyButton type="submit" className={ask.data ? "" : "primary large"} busy={ask.isPending}>
        {ask.data ? "Get another link" : "Get a link"}
      </BusyButton>
      <p className="muted small">
        {question} <Link href={withNext("/sign-in", next)}>Sign in</Link>.
      </p>
    </Form>
  );
}
