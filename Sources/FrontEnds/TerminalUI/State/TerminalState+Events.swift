import Actions
import AggKit
import Host
import Model
import Platform
import Preferences
import Support

/// Gives each event to the panes that it concerns.
extension TerminalState {
    mutating func handle(_ event: Event) {
        switch event {
        case .input(let input): handle(input)
        case .tick(let date):
            context.now = date
            list.refresh(isForced: false, in: &context)
        case .changed(let changes):
            guard changes != [.settings] else { return }
            context.emit(.loadPlaces(context.uiState.order))
            if changes.contains(.filters) { context.emit(.loadPersonMarks) }
            if !changes.isSubset(of: [.health, .settings]) { list.followLibrary() }
        case .settingsChanged(let settings):
            if settings.problems != context.settings.problems {
                context.status.clear()
                context.status.show(settings.problems.prefix(1).map { Notice($0) })
            }
            context.settings = settings
        case .notice(let notice): context.status.show([notice])

        case .performed(let action, let ticket, let result):
            confirm(ticket: ticket, failure: result.failure)
            if case .success(let outcome) = result { show(outcome, of: action) }
        case .openingNoted(let ticket, let failure): confirm(ticket: ticket, failure: failure)

        case .placesLoaded(let rows): receive(places: rows)
        case .listed(let ticket, let result): if ticket == list.ticket { receive(result) }
        case .pageFetched(let place, let result): if place == list.place { list.receive(result, in: &context) }
        case .visited(let feed, let asked): if list.place == .feed(asked) { navigate(.go(.feed(feed))) }
        case .resolved(let opening): go(to: opening)
        case .siteListsFound(let lists): sidebar.offer(lists)
        case .loaded(let ticket, let result): if ticket == story.ticket { receive(result) }
        case .refreshing(let done, let total): list.noteProgress(done: done, total: total)
        case .fetched: list.finishRefresh()
        case .refreshed(let outcome): context.status.show(outcome, undoKey: context.key(for: .undo))

        case .draftPrepared(let draft): context.emit(.edit(draft))
        case .drafted(let draft, let preview): prompts.ask(.post(.comment(draft, preview: preview)))
        case .storyPrepared(let draft): context.emit(.editStory(draft))
        case .storyDrafted(let draft):
            context.say("Checking the story…")
            context.emit(.review(draft))
        case .storyReviewed(let review):
            context.status.clear()
            prompts.ask(.post(.story(review)))
        case .loginFormsFound(let forms): prompts.receive(loginForms: forms)
        case .loginAsks(let form): prompts.continueLogin(form, in: &context)
        case .loggedIn(let message):
            context.status.clear()
            context.say(message)
            list.retryAfterLogin(in: &context)
        case .sourcesFound(let capability, let names): prompts.sources.offer(names, for: capability)
        case .described(let source, let capabilities): prompts.sources.learn(capabilities, of: source)

        case .profileLoaded(let request, let result, let isLoading): receive(result, for: request, isLoading: isLoading)
        case .personMarksLoaded(let marks): receive(marks)
        case .noteFound(let note, let person): receive(note: note, on: person)

        case .picture(let news): pictures.receive(news, in: &context)
        case .played(let item): noteOpened(item)
        case .downloading(let bytes, let total): context.status.downloads.advance(to: bytes, of: total)
        case .downloaded(let item, let result): finishDownload(of: item, result)
        case .cacheMeasured(let summary): sheet?.cacheSummary = summary
        }
    }

    private mutating func receive(places: [PlaceRow]) {
        sheet?.profile?.receive(places)
        let wasListed = sidebar.row(for: list.place) != nil
        if let text = sidebar.receive(places) { return jump(to: text, choice: 0) }
        // The list has been removed, so the one that has moved up into its row takes over.
        guard wasListed, sidebar.row(for: list.place) == nil, context.focus != .story else { return }
        sidebar.fit(around: list.place, in: context)
        navigate(sidebar.move(to: sidebar.scroller.cursor))
    }

    private mutating func receive(_ result: Result<ListUpdate, AggError>) {
        list.receive(result, in: &context)
        guard case .success(let update) = result else {
            unreadSearch = nil
            return
        }
        story.receive(update)
        showPendingChanges()
        if !pending.hasSweep, let search = unreadSearch.take() { continueSearch(search) }
    }

    private mutating func receive(_ result: Result<LoadedStory, AggError>) {
        let shown = story.receive(result, excerpts: list.current.excerpts, in: &context)
        showPendingChanges()
        guard let shown else { return }
        noteOpened(shown.thread?.story ?? shown.story)
        if let thread = shown.thread, !shown.isKeptCopy { context.emit(.noteThreadOpened(story: thread.story.key)) }
    }

    private mutating func finishDownload(of item: StoredItem, _ result: Result<Path, AggError>) {
        context.status.downloads.finish(item.key)
        switch result {
        case .success(let file):
            context.say("Downloaded to \(file)")
        case .failure(var error):
            error.problem = "\(item.title.shortened(to: 40)): \(error.problem)"
            context.fail(error)
        }
    }
}
