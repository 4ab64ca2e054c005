import AggKit
import Support

extension HTTPResponse {
    /// As `requiringSuccess()`, but a 403 suggests another User-Agent, which a feed can be given.
    func requiringFeedAccess() throws -> HTTPResponse {
        do {
            return try requiringSuccess()
        } catch var error as AggError where status == 403 {
            error.remedy = "It may need credentials, or another User-Agent."
            error.reason = .feedForbidden
            throw error
        }
    }
}
