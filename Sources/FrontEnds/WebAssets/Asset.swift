import Support

/// A style sheet, a script or an icon of the web reader. The build puts each file into the program.
package struct Asset: Sendable {
    private typealias Files = PackageResources

    /// In the order in which they apply. They are sent as one file.
    private static let styles = [
        Files.base_css,
        Files.controls_css,
        Files.icons_css,
        Files.layout_css,
        Files.offline_css,
        Files.places_css,
        Files.list_css,
        Files.rows_css,
        Files.text_css,
        Files.item_css,
        Files.player_css,
        Files.viewer_css,
        Files.thread_css,
        Files.sheets_css,
        Files.feeds_css,
        Files.people_css,
    ]

    private static let scripts = [
        "actions.js": Files.actions_js,
        "awaited-thread.js": Files.awaited_thread_js,
        "bisection.js": Files.bisection_js,
        "changes.js": Files.changes_js,
        "comment-folds.js": Files.comment_folds_js,
        "comment-news.js": Files.comment_news_js,
        "comment-parts.js": Files.comment_parts_js,
        "comment-search.js": Files.comment_search_js,
        "comments.js": Files.comments_js,
        "connection.js": Files.connection_js,
        "copy-store.js": Files.copy_store_js,
        "days.js": Files.days_js,
        "deliveries.js": Files.deliveries_js,
        "detail-loader.js": Files.detail_loader_js,
        "detail.js": Files.detail_js,
        "distant-rows.js": Files.distant_rows_js,
        "dom.js": Files.dom_js,
        "drafts.js": Files.drafts_js,
        "elements.js": Files.elements_js,
        "erasure.js": Files.erasure_js,
        "failed-changes.js": Files.failed_changes_js,
        "feeds.js": Files.feeds_js,
        "folds.js": Files.folds_js,
        "forms.js": Files.forms_js,
        "help.js": Files.help_js,
        "icons.js": Files.icons_js,
        "keeping.js": Files.keeping_js,
        "kept-lists.js": Files.kept_lists_js,
        "kept-panes.js": Files.kept_panes_js,
        "kept-parts.js": Files.kept_parts_js,
        "kept-sidebar.js": Files.kept_sidebar_js,
        "kept-threads.js": Files.kept_threads_js,
        "keys.js": Files.keys_js,
        "landmarks.js": Files.landmarks_js,
        "list.js": Files.list_js,
        "live.js": Files.live_js,
        "local-marks.js": Files.local_marks_js,
        "logins.js": Files.logins_js,
        "main.js": Files.main_js,
        "media.js": Files.media_js,
        "menus.js": Files.menus_js,
        "navigation.js": Files.navigation_js,
        "notices.js": Files.notices_js,
        "offline-actions.js": Files.offline_actions_js,
        "offline-settings.js": Files.offline_settings_js,
        "offline-undo.js": Files.offline_undo_js,
        "offline.js": Files.offline_js,
        "outbox.js": Files.outbox_js,
        "paging.js": Files.paging_js,
        "people.js": Files.people_js,
        "places.js": Files.places_js,
        "player.js": Files.player_js,
        "preview.js": Files.preview_js,
        "progress.js": Files.progress_js,
        "pull.js": Files.pull_js,
        "reach.js": Files.reach_js,
        "recent-values.js": Files.recent_values_js,
        "reply.js": Files.reply_js,
        "resume.js": Files.resume_js,
        "server.js": Files.server_js,
        "share.js": Files.share_js,
        "sign-in-page.js": Files.sign_in_page_js,
        "sign-out.js": Files.sign_out_js,
        "signed-out-page.js": Files.signed_out_page_js,
        "story-form.js": Files.story_form_js,
        "story.js": Files.story_js,
        "swipe.js": Files.swipe_js,
        "textplace.js": Files.textplace_js,
        "thread.js": Files.thread_js,
        "times.js": Files.times_js,
        "toggles.js": Files.toggles_js,
        "triage.js": Files.triage_js,
        "turning.js": Files.turning_js,
        "unread.js": Files.unread_js,
        "viewer.js": Files.viewer_js,
        "worker-copies.js": Files.worker_copies_js,
        "worker-downloads.js": Files.worker_downloads_js,
        "worker-pictures.js": Files.worker_pictures_js,
        "worker.js": Files.worker_js,
        "zoom.js": Files.zoom_js,
    ]

    private static let others = [
        "reader.css": Asset(text: withoutComments(styles.flatMap { $0 }), type: "text/css"),
        "manifest.json": Asset(text: Files.manifest_json, type: "application/manifest+json"),
        "icon.svg": Asset(text: Files.icon_svg, type: "image/svg+xml"),
        "icon-192.png": Asset(bytes: Files.icon_192_png, type: "image/png"),
        "icon-512.png": Asset(bytes: Files.icon_512_png, type: "image/png"),
    ]

    /// By name.
    package static let all = others.merging(scripts.mapValues(Asset.init(script:))) { $1 }

    /// Changes when any file does, so that a browser can keep them all for good.
    package static let version: String = {
        var hash = StableHash()
        for (_, asset) in all.sorted(by: { $0.key < $1.key }) { asset.bytes.withUnsafeBytes { hash.combine($0) } }
        return String(hash.hex.prefix(8))
    }()

    package let bytes: [UInt8]
    package let type: String
}

extension Asset {
    fileprivate init(script: [UInt8]) { self.init(text: Self.withoutComments(script), type: "text/javascript") }

    fileprivate init(text: [UInt8], type: String) { self.init(bytes: text, type: type + "; charset=utf-8") }
}
