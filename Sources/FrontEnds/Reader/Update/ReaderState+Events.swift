import AggKit
import Host
import Model
import Preferences
import Support

extension ReaderState {
    mutating func handle(_ event: Event) {
        switch event {
        case .input(let input): handle(input)
        case .tick(let date):
            now = date
            refresh(isForced: false)
        case .changed(let changes): follow(changes)
        case .rearranged:
            list.merge = .replace
            requestRows()
        case .settingsChanged(let new):
            if new.problems != settings.problems { notice = new.problems.first.map(Notice.init) }
            settings = new
        case .placesLoaded(let rows): take(places: rows)
        case .listed(let ticket, let result): if ticket == listTicket { take(result) }
        case .pageFetched(let place, let result): if place == list.place { take(result) }
        case .loaded(let ticket, let result): if ticket == detailTicket { take(result) }
        case .refreshing(let done, let total):
            if progress != nil { progress = RefreshProgress(done: done, total: total) }
        case .refreshed(let outcome):
            progress = nil
            notice = outcome ?? notice
            if isAwaitingRefresh { showHeldStories() }
            isAwaitingRefresh = false
        case .arrived(let place): go(to: place)
        case .marked:
            pendingMarks.removeFirst()
            // Rows that were asked for before the mark was stored would take it off the screen again.
            if isListPending || advance != nil { requestRows() }
        case .voted(let key, let isUpvoted, let failure):
            pendingVotes[key] = nil
            showVote(failure == nil ? isUpvoted : !isUpvoted, on: key)
            notice = failure.map(Notice.init) ?? Notice(isUpvoted ? "Upvoted." : "Vote taken back.")
        case .draftPrepared(let draft): emit(.edit(draft))
        case .drafted(let draft, let text):
            notice = Notice("“\(text.singleLine.shortened(to: 160))”")
            prompt = Prompt(.post(draft))
        case .removalNeedsConsent(let feed, let warning, let place):
            if list.place != place { go(to: place) }
            notice = Notice(warning)
            prompt = Prompt(.remove(feed))
        case .posted:
            notice = Notice("Posted.")
            if detail?.reading?.thread != nil { reloadDetail() }
        case .loginNeeded(let source): sources.choose(source, for: .accounts)
        case .loginFormsFound(let forms): take(loginForms: forms)
        case .loginAsks(let form):
            notice = form.url == nil ? form.text.map { Notice($0) } : nil
            prompt = Prompt(.login(form))
        case .loggedIn(let message):
            notice = Notice(message)
            retryAfterLogin()
        case .sourcesFound(let capability, let names): sources.offer(names, for: capability)
        case .described(let source, let capabilities): sources.learn(capabilities, of: source)
        case .picture(let news): take(news)
        case .played(let story): noteOpened(story)
        case .downloading(let bytes, let total): downloads.advance(to: bytes, of: total)
        case .downloaded(let story, let result): finishDownload(of: story, result)
        case .cacheMeasured(let summary): cacheSummary = summary
        case .notice(let new):
            // A failure stays until the next key, whatever else ends meanwhile.
            if new.isFailure || notice?.isFailure != true { notice = new }
        }
    }

    /// The one place where the screen follows the library.
    private mutating func follow(_ changes: Changes) {
        guard changes != [.settings] else { return }
        emit(.loadPlaces(memory.order))
        let concernsRows = !changes.isSubset(of: [.health, .settings])
        // A page that is being fetched is listed when it ends, and would be taken for news before that.
        guard concernsRows, !list.isFetching else { return }
        if isAwaitingRefresh { showHeldStories() } else { requestRows() }
    }

    private mutating func take(_ result: Result<Listing, AggError>) {
        isListPending = false
        switch result {
        case .failure(let error):
            list.isLoaded = true
            advance = nil
            fail(error)
        case .success(let listing):
            list.take(listing, isUnreadOnly: isUnreadOnly)
            // With nothing to read yet, the user is waiting for all that the refresh brings.
            if list.rows.isEmpty, progress != nil { isAwaitingRefresh = true }
            if let key = detail?.reading?.story.key, let story = listing.known[key] {
                detail?.reading?.story.update(from: story)
            }
            for key in markedComments { showSaved(listing.known[key]?.isSaved == true, onComment: key) }
            showPendingChanges()
            let mayBeOutdated = pendingMarks.contains(where: \.isSweeping)
            if !mayBeOutdated, let advance = advance.take() { carryOn(advance) }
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
            list.total = page.total
            list.nextPage = page.hasMore ? list.nextPage.map { $0 + 1 } : nil
            list.merge = list.place == .inbox ? .replace : .append
        }
        requestRows()
    }

    private mutating func take(_ result: Result<Content, AggError>) {
        switch result {
        case .failure(let error):
            detail?.isLoading = false
            if detail?.reading?.thread == nil { detail?.failure = error } else { notice = Notice(error) }
        case .success(let content):
            let content = placing(content)
            detail?.take(content)
            if let thread = content.thread, !content.isKeptCopy { notice = notice ?? greeting(for: thread) }
            if let text = content.notice { notice = Notice(text) }
            showPendingChanges()
            guard content.mode != .preview else { return }
            noteOpened(content.story)
            if let thread = content.thread, !content.isKeptCopy { emit(.noteShown(thread)) }
        }
    }

    /// An empty list has room to keep its error in view.
    private mutating func fail(_ error: AggError) {
        if list.rows.isEmpty { list.failure = error } else { notice = Notice(error) }
    }

    private mutating func showPendingChanges() {
        for (key, isUpvoted) in pendingVotes { showVote(isUpvoted, on: key) }
        for pending in pendingMarks { show(pending) }
    }
}
