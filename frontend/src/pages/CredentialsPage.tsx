import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, body } from "../api/client";
import { forgetVisitor } from "../api/queries";
import { useTitle } from "../lib/hooks";
import { BusyButton } from "../ui/BusyButton";
import { ErrorNotice } from "../ui/States";

const SHORTEST_PASSWORD = 8;

const PURPOSES = {
  "sign-in": {
    title: "Sign in",
    path: "/api/v1/sessions",
    other: { question: "New here?", href: "/sign-up", label: "Create an account" },
  },
  "sign-up": {
    title: "Create an account",
    path: "/api/v1/accounts",
    other: { question: "Already have one?", href: "/sign-in", label: "Sign in" },
  },
} as const;

export function CredentialsPage({ purpose }: { purpose: keyof typeof PURPOSES }) {
  const { title, path, other } = PURPOSES[purpose];
  const isNew = purpose === "sign-up";
  useTitle(title);
  const [, navigate] = useLocation();
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const submit = useMutation({
    mutationFn: () => body(api.POST(path, { body: { email, password } })),
    onSuccess: async () => {
      await forgetVisitor();
      navigate("/sandboxes");
    },
  });

  return (
    <form
      className="page narrow stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!submit.isPending) submit.mutate();
      }}
    >
      <h1>{title}</h1>
      <p className="muted">
        An account finds your sandboxes on any device. Those you have open here come with you.
      </p>
      <div className="field">
        <label htmlFor="email">Email</label>
        <input
          id="email"
          className="input"
          type="email"
          autoComplete="username"
          required
          value={email}
          onChange={({ target }) => setEmail(target.value)}
        />
      </div>
      <div className="field">
        <label htmlFor="password">Password</label>
        <input
          id="password"
          className="input"
          type="password"
          autoComplete={isNew ? "new-password" : "current-password"}
          aria-describedby={isNew ? "password-rule" : undefined}
          minLength={isNew ? SHORTEST_PASSWORD : undefined}
          required
          value={password}
          onChange={({ target }) => setPassword(target.value)}
        />
        {isNew && (
          <p id="password-rule" className="muted small">
            At least {SHORTEST_PASSWORD} characters.
          </p>
        )}
      </div>
      <ErrorNotice error={submit.error} />
      <BusyButton type="submit" className="primary large" busy={submit.isPending}>
        {title}
      </BusyButton>
      <p className="muted small">
        {other.question} <Link href={other.href}>{other.label}</Link>. You can also use every
        sandbox without one.
      </p>
    </form>
  );
}
