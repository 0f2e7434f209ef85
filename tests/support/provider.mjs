// An OpenID Connect provider on loopback: node provider.mjs PORT SITE_URL.
// Its login form takes any password. GET /person says what it knows of a subject.
import { createRequire } from "node:module";

const [port, site] = process.argv.slice(2);
const fromFrontend = createRequire(new URL("../../frontend/", import.meta.url));
const { default: Provider } = await import(fromFrontend.resolve("oidc-provider"));
const people = new Map();

const provider = new Provider(`http://localhost:${port}`, {
  clients: [
    { client_id: "forkyard", client_secret: "example", redirect_uris: [`${site}/sso/callback`] },
  ],
  pkce: { required: () => true },
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
});
provider.use(async (context, next) => {
  if (context.path !== "/person") return next();
  const { sub, email, verified } = context.query;
  people.set(sub, { email, email_verified: verified === "true", name: `Example ${sub}` });
  context.body = "";
});
provider.listen(Number(port), "127.0.0.1");
