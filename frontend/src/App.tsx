import { lazy, Suspense, useEffect, useRef } from "react";
import { Route, Switch, useLocation } from "wouter";
import { FrontPage } from "./pages/FrontPage";
import { NotFoundPage } from "./pages/NotFoundPage";
import { RecoverPage } from "./pages/RecoverPage";
import { RoomPage } from "./pages/RoomPage";
import { SandboxesPage } from "./pages/SandboxesPage";
import { SharedPage } from "./pages/SharedPage";
import { MaintenanceBanner, SiteHeader } from "./pages/SiteHeader";
import { ErrorBoundary } from "./ui/ErrorBoundary";
import { Loading } from "./ui/States";

const AccountPage = lazy(() => import("./account/AccountPage"));
const MailLinkPage = lazy(() => import("./account/MailLinkPage"));
const PasswordPage = lazy(() => import("./account/PasswordPage"));
const SetupPage = lazy(() => import("./account/SetupPage"));
const SignInPage = lazy(() => import("./account/SignInPage"));
const AdminPage = lazy(() => import("./admin/AdminPage"));
const ClaimPage = lazy(() => import("./pages/ClaimPage"));
const PrivacyPage = lazy(() => import("./pages/PrivacyPage"));
const RecordingPage = lazy(() => import("./pages/RecordingPage"));
const DatasetsPage = lazy(() => import("./datasets/DatasetsPage"));
const MemoryPage = lazy(() => import("./memory/MemoryPage"));
const StudyPage = lazy(() => import("./studies/StudyPage"));
const StudyReport = lazy(() => import("./studies/reports/StudyReport"));
const RunReport = lazy(() => import("./studies/reports/RunReport"));
const ProofPage = lazy(() => import("./proof/ProofPage"));
const JoinPage = lazy(() => import("./classes/learner/JoinPage"));
const SeatPage = lazy(() => import("./classes/learner/SeatPage"));
const AssistPage = lazy(() => import("./classes/staff/AssistPage"));
const ClassesPage = lazy(() => import("./classes/staff/ClassesPage"));
const ClassPage = lazy(() => import("./classes/staff/ClassPage"));
const AssignmentPages = lazy(() => import("./classes/assignments/AssignmentPages"));
const WatchPage = lazy(() => import("./classes/staff/WatchPage"));

export function App() {
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  const previous = useRef(location);

  // A new page starts at its top for the keyboard too, as it would after a full load.
  useEffect(() => {
    if (previous.current === location) return;
    previous.current = location;
    window.scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [location]);

  return (
    <>
      <button className="skip-link button" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <SiteHeader />
      <MaintenanceBanner />
      <main ref={main} tabIndex={-1}>
        <ErrorBoundary key={location}>
          <Suspense fallback={<Loading>Opening…</Loading>}>
            <Switch>
              <Route path="/" component={FrontPage} />
              <Route path="/sandboxes" component={SandboxesPage} />
              <Route path="/sandboxes/:id">{({ id }) => <RoomPage id={id} />}</Route>
              <Route path="/sandboxes/:id/memory">{({ id }) => <MemoryPage id={id} />}</Route>
              <Route path="/sandboxes/:id/study">{({ id }) => <StudyPage id={id} />}</Route>
              <Route path="/sandboxes/:id/study/report">
                {({ id }) => <StudyReport id={id} />}
              </Route>
              <Route path="/sandboxes/:id/runs/:run/report">
                {(route) => <RunReport {...route} />}
              </Route>
              <Route path="/proof/:scenario?/:run?">{(route) => <ProofPage {...route} />}</Route>
              <Route path="/datasets" component={DatasetsPage} />
              <Route path="/join" component={JoinPage} />
              <Route path="/seat" component={SeatPage} />
              <Route path="/shared" component={SharedPage} />
              <Route path="/recording">
                <RecordingPage />
              </Route>
              <Route path="/claim" component={ClaimPage} />
              <Route path="/recover" component={RecoverPage} />
              <Route path="/sign-in">
                <SignInPage />
              </Route>
              <Route path="/sign-up">
                <MailLinkPage purpose="sign-up" />
              </Route>
              <Route path="/forgot-password">
                <MailLinkPage purpose="reset" />
              </Route>
              <Route path="/password">
                <PasswordPage />
              </Route>
              <Route path="/setup">
                <SetupPage />
              </Route>
              <Route path="/account" component={AccountPage} />
              <Route path="/privacy" component={PrivacyPage} />
              <Route path="/classes" component={ClassesPage} />
              <Route path="/classes/:id/seats/:seat">{(route) => <WatchPage {...route} />}</Route>
              <Route path="/classes/:id/new-assignment">
                {(route) => <AssignmentPages {...route} />}
              </Route>
              <Route<{
                id: string;
                assignment: string;
              }> path="/classes/:id/assignments/:assignment/:page?/:item?">
                {(route) => <AssignmentPages {...route} />}
              </Route>
              <Route path="/classes/:id/:tab?">{(route) => <ClassPage {...route} />}</Route>
              <Route path="/assist" component={AssistPage} />
              <Route path="/admin/:section?">{(route) => <AdminPage {...route} />}</Route>
              <Route component={NotFoundPage} />
            </Switch>
          </Suspense>
        </ErrorBoundary>
      </main>
    </>
  );
}
