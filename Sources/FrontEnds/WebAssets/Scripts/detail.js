// The scripts of the detail pane: items, threads and sheets. A list shows without them. See detail-loader.js.

import { startAwaitedThreads } from "./awaited-thread.js";
import { startFeeds } from "./feeds.js";
import { startLogins } from "./logins.js";
import { startOfflineSettings } from "./offline-settings.js";
import { startPaging } from "./paging.js";
import { startPeople } from "./people.js";
import { startPlayer } from "./player.js";
import { startPreviews } from "./preview.js";
import { hasResumed, startProgress } from "./progress.js";
import { startReplies } from "./reply.js";
import { startStories } from "./story.js";
import { startStoryForm } from "./story-form.js";
import { hasComments, startThreads } from "./thread.js";
import { startViewer } from "./viewer.js";

export { perform } from "./actions.js";

startFeeds();
startLogins();
startStories();
startThreads();
startAwaitedThreads();
startReplies();
startStoryForm();
startPaging();
startPeople();
startPlayer();
startPreviews();
startProgress();
startViewer();
startOfflineSettings();

/** Whether the open item has been put where it was left, by the place that the server keeps. */
export function isItemPlaced() {
  return hasComments() || hasResumed();
}
