// The script of the sign-in page. Whoever sees that page is signed out, so nothing of the library may stay here.

import { eraseEverything, signInKey } from "./erasure.js";

const hadSignIn = localStorage.getItem(signInKey) !== null;
await eraseEverything();
// Only the server can have the browser drop its own cache of pages and pictures.
if (hadSignIn) await fetch("/signed-out", { method: "POST" });
