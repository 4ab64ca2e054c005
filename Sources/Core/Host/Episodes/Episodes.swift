import AggKit
import Library
import Model
import Platform
import Subprocess
import Support
import Transport

/// Plays and downloads the audio or video that comes with an item.
package struct Episodes: Sendable {
    let library: Library
    let sources: Sources
    let feedSecrets: FeedSecretStore
    let settings: SettingsStore
    let home: Home
    let clock: any WallClock
    let caller: ChoiceOrigin

    // MARK: Playing

    /// The user's player, with the downloaded file, else the enclosure, else the link as its last argument.
    package func player(for item: StoredItem) async throws -> Program {
        guard caller == .user else { throw AggError(.failed, "Only the person at this machine can start its player.") }
        let item = try await carrier(of: item)
        let subject = try await files(of: item).first?.description ?? streamAddress(of: item)
        do {
            return try Program(installed: settings[.player] + [subject])
        } catch var error as AggError {
            error.problem = "The player " + error.problem
            error.reason = .missingProgram(setting: Setting.player.definition.name)
            throw error
        }
    }

    private func streamAddress(of item: StoredItem) throws -> String {
        guard let address = item.episode?.url ?? item.item.url else {
            throw AggError(.notFound, "The item has no enclosure and no link to play.", reason: .noEnclosure)
        }
        // A player also opens local files and devices, and takes options.
        guard WebAddress(address) != nil else {
            throw AggError(.failed, "`\(address.singleLine)` is not an http or https address, so it was not played.")
        }
        guard !sources.isOffline else { throw AggError.offline }
        return address
    }

    // MARK: Downloading

    /// Saves the item's enclosure, going on from where an earlier try broke off, unless it is there already.
    ///
    /// If another process is downloading it, this waits and returns the same file.
    ///
    /// - Parameters:
    ///   - chosenFolder: In place of the feed's own folder under the `download-folder` setting.
    ///   - progress: Is told of bytes. The total is 0 if the server does not give it.
    package func download(_ item: StoredItem, to chosenFolder: Path? = nil, progress: Progress? = nil) async throws
        -> Path
    {
        guard chosenFolder == nil || caller == .user else {
            throw AggError(.failed, "Only the person at this machine can choose a folder.")
        }
        let episode = try Episode(await carrier(of: item))
        let partial = partialDownload(of: episode, in: chosenFolder)
        let folder = partial.folder
        let lockFile = home.locks / partial.name
        let lock = try await FileLock.wait(for: lockFile) { partial.report(to: progress) }
        let existing = try await files(of: episode.item).first { chosenFolder == nil || $0.parent == folder }
        let file = if let existing { existing } else { try await fetch(episode, into: partial, progress: progress) }
        // Removing the lock file is safe: whoever locks the old file or a new one finds the finished download.
        try lockFile.remove()
        lock.release()
        return file
    }

    /// Deletes what has arrived of the item's episode in the feed's own folder.
    func discardPartialDownload(of item: StoredItem) async throws {
        let carrier = try await carrier(of: item)
        // An enclosure that cannot be downloaded has left nothing behind.
        guard let episode = try? Episode(carrier) else { return }
        try partialDownloads.discardUnlessActive(partialDownload(of: episode, in: nil))
    }

    package var partialDownloads: PartialDownloads { PartialDownloads(home: home, downloadFolder: downloadFolder) }

    private func partialDownload(of episode: Episode, in chosenFolder: Path?) -> PartialDownload {
        PartialDownload(of: episode, in: (chosenFolder ?? downloadFolder / episode.folderName).resolved, home: home)
    }

    /// The copy of the item's story that has the episode.
    private func carrier(of item: StoredItem) async throws -> StoredItem {
        guard item.item.episode == nil, let other = item.also.first(where: { $0.episode != nil }) else { return item }
        return try await library.read { try $0.items.item(other.key) } ?? item
    }

    /// The folder for episodes. A relative setting starts from the user's home, since a refresh may run anywhere.
    private var downloadFolder: Path {
        guard let folder = settings[.downloadFolder].map(Path.expandingTilde) else { return home.episodes }
        return folder.description.hasPrefix("/") ? folder : Environment.home / folder.description
    }

    /// The item's downloads that are still there, the latest first.
    private func files(of item: StoredItem) async throws -> [Path] {
        let files = try await library.read { try $0.downloads.files(of: item.key) }
        return files.filter { $0.isRegularFile && $0.status?.size != 0 }
    }

    private func fetch(_ episode: Episode, into partial: PartialDownload, progress: Progress?) async throws -> Path {
        guard !sources.isOffline else { throw AggError.offline }
        let feed = try await library.read { try $0.feeds.feed(episode.item.feed.key) }
        // The feed's password goes to its own origin. Its headers, but for the User-Agent, are for the feed alone.
        var secrets = try feed.map { try feedSecrets.secrets(of: $0).forRequests }
        let userAgent = secrets?.forAnyOrigin.fields ?? [:]
        secrets?.fields = userAgent
        let client = try sources.openWeb(
            addressPolicy: feed?.address.addressPolicy ?? .internetOnly, siteSecrets: secrets)
        let download = Download(
            address: episode.address.description, attachment: episode.attachment, partial: partial, client: client,
            clock: clock, progress: progress)
        let servedType = try await download.run()
        return try await keep(partial, as: episode, servedType: servedType)
    }

    /// Gives a whole download the first of its names that is free.
    private func keep(_ partial: PartialDownload, as episode: Episode, servedType: String?) async throws -> Path {
        var copy = 0
        while true {
            copy += 1
            let file = partial.folder / episode.fileName(copy: copy, servedType: servedType)
            if file.exists { continue }
            // Noted first, so that a crash cannot leave a file that would be downloaded a second time.
            try await library.write { try $0.downloads.add(file, of: episode.item.key) }
            if try partial.finish(as: file) { return file }
            try await library.write { try $0.downloads.remove(file) }
        }
    }
}
