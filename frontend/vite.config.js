import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// `npm run dev` passes the API and its sockets on to a running `./run serve`.
const backend = process.env.FORKYARD_SITE_BACKEND ?? "http://127.0.0.1:8000";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../platform/forkyard/web/site",
    emptyOutDir: true,
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
  },
  server: {
    proxy: {
      "/api": { target: backend, changeOrigin: false },
      "/ws": { target: backend, changeOrigin: false, ws: true },
    },
  },
});
