// The script of the page that stands in for the sign-in page until the server is back.

import { eraseLibrary } from "./erasure.js";
import { ping, shortTimeout, sleep } from "./reach.js";

/** In milliseconds. */
const pause = 3000;

// The page before may have stored a last change as it closed.
await eraseLibrary();
do await sleep(pause);
while (document.hidden || !(await ping(shortTimeout)));
location.replace("/login");
