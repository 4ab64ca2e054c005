// The pages work without this script. It adds keys, and makes changes in place.

import { startDrafts } from "./drafts.js";
import { startForms } from "./forms.js";
import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startLiveUpdates } from "./live.js";
import { startMedia } from "./media.js";
import { startMenus } from "./menus.js";
import { startNavigation } from "./navigation.js";
import { startNotices } from "./notices.js";
import { startPaging } from "./paging.js";
import { startPlaces } from "./places.js";
import { startPlayer } from "./player.js";
import { startPreviews } from "./preview.js";
import { startProgress } from "./progress.js";
import { startReplies } from "./reply.js";
import { startResuming } from "./resume.js";
import { startStories } from "./story.js";
import { startThreads } from "./thread.js";
import { startTimes } from "./times.js";
import { startViewer } from "./viewer.js";

startNotices();
startMenus();
startKeys();
startPlaces();
startList();
startStories();
startThreads();
startDrafts();
startReplies();
startMedia();
startPaging();
startPlayer();
startPreviews();
startProgress();
startTimes();
startViewer();
startLiveUpdates();
// These two take whatever forms and links the others have left.
startForms();
startNavigation();
startResuming();
