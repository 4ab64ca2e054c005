import AccessControl
import HTTPServer

extension SignIn {
    /// Tells this sign-in from others. A browser erases what it has kept under another name.
    var publicName: String { String(digest.prefix(12)) }
}

extension Authenticator {
    /// The request's sign-in, unless the user has signed out in the browser. It is then ended here too.
    ///
    /// A browser that is offline cannot tell the server, and no script can remove the sign-in's cookie. So sign-out.js
    /// sets a second cookie, which arrives with the very first request that gets through.
    func signIn(unlessEndedBy request: ServerRequest) throws -> SignIn? {
        guard let found = try signIn(of: request) else { return nil }
        guard request.cookie("agg-signed-out-" + found.publicName) != nil else { return found }
        try end { $0 == found }
        return nil
    }
}
