import AggKit
import OldHost
import OldLibrary
import Screen
import Support

extension ReaderState {
    mutating func handle(_ event: Event) {
        switch event {
        case .input(let input): handle(input)
        case .tick(let date):
            now = date
            refresh(isForced: false)
        case .libraryChanged: reload()
        case .settingsChanged(let new):
            if new.problems != settings.problems { notice = new.problems.first.map(Notice.init) }
            settings = new
        case .placesLoaded(let rows): places = rows
        case .listed(let ticket, let result): if ticket == listTicket { take(result) }
        case .pageFetched(let place, let result): if place == list.place { take(result) }
        case .loaded(let ticket, let result): if ticket == detailTicket { take(result) }
        case .refreshing(let done, let total): if progress != nil { progress = (done, total) }
        case .refreshed(let outcome):
            (progress, notice) = (nil, outcome ?? notice)
            if isAwaitingRefresh { showHeldStories() } else { reload() }
        case .arrived(let place): go(to: place)
        case .voted(let key, let isUpvoted, let failure):
            pendingVotes[key] = nil
            showVote(failure == nil ? isUpvoted : !isUpvoted, on: key)
            notice = failure.map(Notice.init) ?? Notice(isUpvoted ? "Upvoted." : "Vote taken back.")
        case .draftPrepared(let draft): emit(.edit(draft))
        case .drafted(let draft, let text):
            notice = Notice("“\(text.singleLine.shortened(to: 160))”")
            prompt = Prompt(.post(draft))
        case .posted:
            notice = Notice("Posted.")
            if detail?.reading?.thread != nil { reloadDetail() }
        case .loginNeeded(let source): defaults.accountSource = source
        case .cacheMeasured(let summary): cacheSummary = summary
        case .notice(let new): notice = new
        }
    }

    private mutating func handle(_ input: Input) {
        switch input {
        case .resized(let new): size = new
        case .closed: emit(.quit)
        case .paste(let text): prompt?.insert(text)
        case .key(let key):
            isAwaitingRefresh = false
            guard prompt == nil else { return answerPrompt(with: key) }
            notice = nil
            // Escape dismisses things, and is also how a key with Alt begins, so it stops short of quitting.
            if key == "escape", keymap[key] == .back, sheet == nil, focus == .stories, listBeforeSearch == nil {
                return
            }
            if let action = keymap[key] { return perform(action) }
            if let number = Int(key), sheet == nil { chooseLink(startingWith: number) }
        case .click(let cell): if prompt == nil { click(at: cell) }
        case .wheel(let cell, let lines): if prompt == nil { turnWheel(at: cell, lines: lines) }
        }
    }

    private mutating func take(_ result: Result<Listing, AggError>) {
        switch result {
        case .failure(let error):
            list.isLoaded = true
            fail(error)
        case .success(let listing):
            list.take(listing)
            if let key = detail?.reading?.story.key, let story = listing.known[key] {
                detail?.reading?.story.adopt(story)
            }
            showPendingVotes()
        }
    }

    private mutating func take(_ result: Result<FetchedPage, AggError>) {
        list.isFetching = false
        switch result {
        case .failure(let error):
            list.nextPage = nil
            fail(error)
        case .success(let page):
            list.append(page.stories)
            (list.total, list.nextPage) = (page.total, page.hasMore ? list.nextPage.map { $0 + 1 } : nil)
            list.merge = list.place == .inbox ? .replace : .append
            reload()
        }
    }

    private mutating func take(_ result: Result<Content, AggError>) {
        switch result {
        case .failure(let error):
            detail?.isLoading = false
            if detail?.reading?.thread == nil { detail?.failure = error } else { notice = Notice(error) }
        case .success(let content):
            detail?.take(content)
            if let text = content.notice { notice = Notice(text) }
            showPendingVotes()
            if content.mode != .preview, !content.isKeptCopy { reload() }
        }
    }

    /// An empty list has room to keep its error in view.
    private mutating func fail(_ error: AggError) {
        if list.rows.isEmpty { list.failure = error } else { notice = Notice(error) }
    }

    private mutating func showPendingVotes() {
        for (key, isUpvoted) in pendingVotes { showVote(isUpvoted, on: key) }
    }
}
