// The script of the sign-in page. Whoever sees that page is signed out, so nothing of the library may stay here.

import { eraseEverything, setSignedOutCookie, signInKey } from "./erasure.js";

const signIn = localStorage.getItem(signInKey);
await eraseEverything();
if (signIn) setSignedOutCookie(signIn, false);
// Only the server can have the browser drop its own cache of pages and pictures.
if (signIn) await fetch("/signed-out", { method: "POST" });
