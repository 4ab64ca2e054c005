#include <curl/curl.h>

// libcurl is loaded on first use, so each wrapper is handed the variadic function that Swift cannot call.

static inline CURLcode agg_easy_set_long(void *setopt, CURL *easy, CURLoption option, long value) {
    return ((__typeof__(&curl_easy_setopt))setopt)(easy, option, value);
}

static inline CURLcode agg_easy_set_pointer(void *setopt, CURL *easy, CURLoption option, const void *value) {
    return ((__typeof__(&curl_easy_setopt))setopt)(easy, option, value);
}

static inline CURLcode agg_easy_set_callback(void *setopt, CURL *easy, CURLoption option, curl_write_callback value) {
    return ((__typeof__(&curl_easy_setopt))setopt)(easy, option, value);
}

static inline CURLcode agg_easy_set_socket_opener(void *setopt, CURL *easy, curl_opensocket_callback value) {
    return ((__typeof__(&curl_easy_setopt))setopt)(easy, CURLOPT_OPENSOCKETFUNCTION, value);
}

static inline CURLcode agg_easy_get(void *getinfo, CURL *easy, CURLINFO info, void *result) {
    return ((__typeof__(&curl_easy_getinfo))getinfo)(easy, info, result);
}

static inline CURLMcode agg_multi_set_long(void *setopt, CURLM *multi, CURLMoption option, long value) {
    return ((__typeof__(&curl_multi_setopt))setopt)(multi, option, value);
}
