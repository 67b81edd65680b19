import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The page loads from the program itself, so one bundle is the fastest.
  build: { target: "safari15", chunkSizeWarningLimit: 1000, reportCompressedSize: false },
});
