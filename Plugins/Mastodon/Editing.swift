import PluginKit

/// Changes to the user's own statuses. They go to the user's own server, wherever a status was read.
extension MastodonSource: EditSource, DeleteSource {
    /// A status as its author typed it.
    private struct Typed: Decodable { let text, spoilerText: String }

    func sourceText(of id: String, in context: SourceContext) async throws -> String {
        let api = try await MastodonAPI.home(in: context)
        return try await typed(editableStatus(id, at: api), at: api).text
    }

    func setText(_ text: String, of id: String, in context: SourceContext) async throws {
        let api = try await MastodonAPI.home(in: context)
        let status = try await editableStatus(id, at: api)
        let before = try await typed(status, at: api)
        // Each edit notifies those who boosted the status, so one that has been made is not sent again.
        guard before.text != text else { return }

        // The server removes whatever an edit leaves out.
        var fields = [
            ("status", text), ("spoiler_text", before.spoilerText), ("sensitive", String(status.sensitive == true)),
        ]
        if let language = status.language { fields.append(("language", language)) }
        fields += (status.mediaAttachments ?? []).compactMap(\.id).map { ("media_ids[]", $0) }
        fields += status.poll?.fieldsForEdit ?? []
        var request = HTTPRequest.form(fields, to: api.address("v1/statuses/" + status.id.percentEncoded))
        request.method = .put
        _ = try await api.send(request)

        guard ReplyRequest(id: id, text: text).hasSameWords(as: try await typed(status, at: api).text) else {
            throw AggError(.failed, "\(api.host) did not take the new text.", remedy: "Try again.")
        }
    }

    func delete(_ id: String, in context: SourceContext) async throws {
        let api = try await MastodonAPI.home(in: context)
        let local = try await idAtHome(of: id, at: api)
        // Without `delete_media`, the server keeps the pictures for a day.
        let address = api.address("v1/statuses/\(local.percentEncoded)?delete_media=true")
        do {
            _ = try await api.send(HTTPRequest(address, method: .delete, followsRedirects: false))
        } catch let error as AggError where error.kind == .notFound {
            // The server says the same of a status that is gone and of someone else's.
            guard try await isGone(local, at: api) else { throw Self.notOwn }
            return
        }
        guard try await isGone(local, at: api) else {
            throw AggError(.failed, "\(api.host) still has that post.", remedy: "Look again in a minute.")
        }
    }

    private static let notOwn = AggError(.failed, "Only its author can change that post.")

    private func isGone(_ id: String, at api: MastodonAPI) async throws -> Bool {
        do {
            _ = try await api.status(id)
            return false
        } catch let error as AggError where error.kind == .notFound {
            return true
        }
    }

    private func typed(_ status: Status, at api: MastodonAPI) async throws -> Typed {
        try await api.get("v1/statuses/\(status.id.percentEncoded)/source")
    }

    private func editableStatus(_ id: String, at api: MastodonAPI) async throws -> Status {
        let status = try await api.status(idAtHome(of: id, at: api))
        guard status.account.acct == api.user else { throw Self.notOwn }
        guard status.poll?.survivesEdit != false else {
            throw AggError(
                .failed, "That post's poll has closed or is about to, and an edit would reopen or remove it.",
                remedy: "Add a reply instead.")
        }
        return status
    }

    /// The id on the user's server of a status that they wrote. It is stored, since other servers drop a deleted status.
    private func idAtHome(of text: String, at api: MastodonAPI) async throws -> String {
        let id = try StatusID(text)
        guard id.host != api.host else { return id.local }
        let key = "own/\(api.host)/\(text)"
        if let known = try await api.context.store.value(for: key) { return known }
        let uri = try await MastodonAPI.at(id.host, in: api.context).status(id.local).uri
        guard let origin = WebAddress(uri), origin.authority == api.host, let local = origin.segments.last else {
            throw Self.notOwn
        }
        try await api.context.store.setValue(local, for: key)
        return local
    }
}
