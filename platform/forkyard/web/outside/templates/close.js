// An LMS closes its registration dialog when it hears this.
(window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
