import AggKit

/// Why something failed. Code branches on it, and each front end words its own remedy for it.
///
/// Below the front ends, a remedy says only what holds on any screen. It names no command, flag or key.
package enum Reason: Sendable, Hashable {
    // Requests and programs
    case offline
    case timedOut
    case tooLarge
    /// Remote content named an address on this machine or a private network.
    case forbiddenAddress
    /// No encrypted connection could be set up.
    case tlsFailed
    /// The server speaks TLS, with a certificate that is not trusted.
    case untrustedCertificate
    /// A feed's password or header would have crossed the internet unencrypted.
    case feedNeedsPlainHTTP
    case pluginFault(plugin: String)
    /// A site's answer no longer has the form that its source reads.
    case siteChanged(source: String)

    // Sessions
    case needsLogin(source: String)
    /// The site turns a password away, but would take a browser's cookie.
    case needsCookie(source: String)
    /// A connected server no longer takes its token.
    case connectionExpired(name: String, address: String, user: String, source: String?)
    /// A server could not be used over https, and the user has not allowed http.
    case connectionUnencrypted(name: String, address: String, user: String, source: String?)
    case unknownConnection
    /// Another process is syncing the connected account.
    case accountBusy

    // Names
    /// The text is no feed, view, file or address.
    case unknownName(String)
    case unknownFeed
    case unknownTag
    case unknownLink
    case unknownSource
    case unknownSetting
    case unknownMute
    case unknownView
    case tagInsteadOfFeed(String)
    case feedInsteadOfItem(String)

    // Feeds and items
    case neverFetched
    case switchedOff
    /// The site answered 403, as some do to any program that they do not know.
    case feedForbidden
    case pageInsteadOfFeed
    /// There is no feed at the address, but a list of posts that these selectors would read.
    case listInsteadOfFeed(address: String, flags: [String])
    case badSelectors
    case noArticle
    /// No site was asked about the link, because it is private or holds a secret.
    case privateLink
    case lacksCapability
    case brokenMute
    case brokenView
    /// Another reader's rule or saved query has no exact form here.
    case untranslatedMute
    case untranslatedView

    // Episodes and rules
    /// The program that this setting names is not installed.
    case missingProgram(setting: String)
    case noEnclosure
    case unknownRule
    case failingRule

    // The user's files
    case libraryDamaged
    case libraryBusy
    case libraryFault
    case diskFull
    case notImportable
    case noNewsboatFiles
    case noSyncFolder
    case handlerBroken
}

extension AggError {
    package init(_ kind: Kind, _ problem: String, remedy: String? = nil, reason: Reason, cause: (any Error)? = nil) {
        self.init(kind, problem, remedy: remedy)
        self.reason = reason
        self.cause = cause
    }

    package var reason: Reason? {
        get { hostDetail as? Reason }
        set { hostDetail = newValue }
    }
}
