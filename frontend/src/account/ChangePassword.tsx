import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../api/client";
import { queryClient } from "../api/queries";
import { BusyButton } from "../ui/BusyButton";
import { Form } from "../ui/Form";
import { Panel } from "../ui/Page";
import { ErrorNotice, Notice } from "../ui/States";
import { NewPasswordField, PasswordField } from "./fields";

export function ChangePassword() {
  const [password, setPassword] = useState("");
  const [fresh, setFresh] = useState("");
  const change = useMutation({
    mutationFn: () =>
      body(api.POST("/api/v1/account/password", { body: { password, new_password: fresh } })),
    onSuccess: () => {
      setPassword("");
      setFresh("");
      return queryClient.invalidateQueries({ queryKey: ["account"] });
    },
  });
  return (
    <Panel title="Sign-in details">
      <Form className="stack" submits={change}>
        <PasswordField label="Current password" value={password} onChange={setPassword} />
        <NewPasswordField value={fresh} onChange={setFresh} />
        <ErrorNotice error={change.error} />
        {change.isSuccess && (
          <Notice tone="good">Your password has changed. Other devices are signed out.</Notice>
        )}
        <div>
          <BusyButton type="submit" busy={change.isPending}>
            Change password
          </BusyButton>
        </div>
      </Form>
    </Panel>
  );
}
