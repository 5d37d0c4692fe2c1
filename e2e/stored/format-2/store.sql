PRAGMA user_version = 2;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO facts VALUES ('pubkey', '"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"');
INSERT INTO facts VALUES ('heartbeat-date', '1798373647');
INSERT INTO facts VALUES ('cursor:decisions', '1798373647');
INSERT INTO facts VALUES ('cursor:pool-decisions', '1798373647');
INSERT INTO facts VALUES ('cursor:wraps', '1798373647');
INSERT INTO facts VALUES ('cursor:offers', '1798373647');
INSERT INTO facts VALUES ('cursor:pool', '1798373647');
INSERT INTO facts VALUES ('cursor:verdicts', '1798373647');
INSERT INTO facts VALUES ('forgotten-until', '1797596049');
INSERT INTO facts VALUES ('name-on-relay', '"maxplayer-seller-4a71be31"');
INSERT INTO facts VALUES ('model_tokens', '{"day":"Sun Dec 27 2026","tokens":965,"jobs":[["maxplayer-probe-1798373644043-127853737058",71],["msn_11ed92052f05",400],["msn_7edc33ea8178",494]]}');
INSERT INTO facts VALUES ('wallet.fee_owed_sats', '0');
INSERT INTO facts VALUES ('model_key:claude', '"aes-256-gcm jWGkIxKPHIvBy9VdYH+HfEuMMafsIwmhedfJHZ9D1VRo1eLTjePx5DIv4siE"');
CREATE TABLE offers (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  buyer TEXT NOT NULL,
  lane TEXT,
  title TEXT NOT NULL,
  amount INTEGER NOT NULL,
  targeted INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  deadline INTEGER NOT NULL,
  -- The message that holds a private task, until it has arrived.
  awaited_content TEXT,
  operator_choice TEXT,
  verdict TEXT NOT NULL,
  decision TEXT NOT NULL,
  -- The feedback codes already sent for it, as a JSON array.
  refusals TEXT NOT NULL DEFAULT '[]',
  -- The parsed offer, or the bare event of one that could not be parsed.
  body TEXT NOT NULL
) STRICT;
INSERT INTO offers VALUES (1, '445980bbca070f028c588ae28833dfd19ada890c8498a2cc7a8be47d00c68d77', '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 'v1', 'Too cheap.', 1, 1, 1798373647, 1798377247000, NULL, NULL, 'skipped', '{"code":"below_rate","sentence":"It pays 1 sat, below the rate of 100 sats."}', '["below_rate"]', '{"id":"445980bbca070f028c588ae28833dfd19ada890c8498a2cc7a8be47d00c68d77","event":{"id":"445980bbca070f028c588ae28833dfd19ada890c8498a2cc7a8be47d00c68d77","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373647,"kind":3401,"tags":[["i","Too cheap."],["output","text/plain"],["amount","1","sat"],["param","deadline","1798377247"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["t","maxplayer"],["v","1"]],"content":"","sig":"eb2b7189890479aae4fcf51aefce1099461c3cb12f58ce43501e2ebf1e3c0645fa4bcfda7c2d8534fd8d66a9aadd0b336e0a9c208ca9b66b53886b82c0d39f51"},"lane":"v1","buyer":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","target":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","amount":1,"free":false,"deadline":1798377247,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Too cheap.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (2, '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 'v1', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798373647, 1798377247000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","event":{"id":"08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373647,"kind":3401,"tags":[["i","Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests."],["output","text/plain"],["amount","100","sat"],["param","deadline","1798377247"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["t","maxplayer"],["v","1"]],"content":"","sig":"f00e00b37e76bc1b3ed968fdde3679b4f0428cfc713e2d951181ef845207f17765b3e8ef167769f76fd8fd34dff7de29918ed69a7e6c3d17d70f25e4b7bddf51"},"lane":"v1","buyer":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","target":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","amount":100,"free":false,"deadline":1798377247,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (3, '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 'v2-private-targeted', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798373656, 1798377256000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","event":{"id":"6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373656,"kind":3401,"tags":[["content-id","a6754f969fb4de33460eba230a2f0335bfb19fab520064819256cc3a06235ef2"],["content-commitment","6488808d46aa2c38bcdd0d07af75563c766a1e7e8e13e6e305859868a58c2679"],["visibility","private"],["discovery","targeted"],["output","text"],["amount","100","sat"],["param","deadline","1798377256"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["t","maxplayer"],["v","2"],["job","b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"]],"content":"","sig":"d2af77cd60f0d4ede754c0ba7409dcf342dd1415ebc60cb975a4d447c0afef5200c8f94022335c698d38c44616832307d1642017fe53258ca50ca2ccebeefd00"},"lane":"v2-private-targeted","buyer":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","jobTag":"b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0","target":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","amount":100,"free":false,"deadline":1798377256,"output":"text","acceptsInline":false,"isContribution":false,"content":{"id":"a6754f969fb4de33460eba230a2f0335bfb19fab520064819256cc3a06235ef2","commitment":"6488808d46aa2c38bcdd0d07af75563c766a1e7e8e13e6e305859868a58c2679"},"envelopeBytes":1095,"envelope":"{\"schema\":\"maxplayer.content-envelope.v2\",\"nonce\":\"2072db9df51e1000cb4a59a7fb15f9a7d01a02f21c4706b7f2d68a09737b38ad\",\"body_b64\":\"eyJzY2hlbWEiOiJtYXhwbGF5ZXIuY29udGVudC52MiIsImpvYl9pZCI6ImIzMTFhZjAyY2M2ZTczYWFmZmI0ZDNkMDVkYjdiZmRiNjU5OTNlYTNkN2MyMzZjMTFhYWI1YjcxOGEwZTIzZjAiLCJvZmZlcl9pZCI6bnVsbCwiYXdhcmRfaWQiOm51bGwsIm1lc3NhZ2VfaWQiOiJhNjc1NGY5NjlmYjRkZTMzNDYwZWJhMjMwYTJmMDMzNWJmYjE5ZmFiNTIwMDY0ODE5MjU2Y2MzYTA2MjM1ZWYyIiwidHlwZSI6InRhc2siLCJyZXZpc2lvbiI6MCwic3VwZXJzZWRlcyI6bnVsbCwiYXV0aG9yIjoiMGEyOWUwM2VlZGEzNzM5ZTNmZDZiNTk0ZmVkMjk5NmNlMWY5MzM0Mzk0OTZiMTc0YTQwMjk1N2NmYjcyZTg0YyIsInJlY2lwaWVudHMiOlsiMGEyOWUwM2VlZGEzNzM5ZTNmZDZiNTk0ZmVkMjk5NmNlMWY5MzM0Mzk0OTZiMTc0YTQwMjk1N2NmYjcyZTg0YyIsIjRhNzFiZTMxMjBjMzg1M2IxOTIxYjQ4ODg4YzMwNDVjZDNmZmU1ZGMxM2QxYjI0ZWJiMzAyOTJmODg2MjY0ZTYiLCI1ZWU4OTMzNjc3MWYxNzg3M2ZjYmJmODE5MWVmNGIzZDMyOThhOWZkMjBkYWRlMWU2ODQwMzQxMDRhMjMyZGY3Il0sInRleHQiOiJXcml0ZSBhIHNsdWdpZnkodGV4dCkgZnVuY3Rpb24gaW4gSmF2YVNjcmlwdCB0aGF0IHR1cm5zIGEgdGl0bGUgaW50byBhIFVSTCBzbHVnLCB3aXRoIHRlc3RzLiIsInJlcXVlc3RlZF9vdXRwdXQiOiJ0ZXh0L3BsYWluIiwiZGlzcGF0Y2giOnt9LCJhdHRhY2htZW50cyI6W119\"}","brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
CREATE TABLE offer_events (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  kind INTEGER NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
INSERT INTO offer_events VALUES ('a159b8a8ea666b07b5ae19305f88146c36e109bd113eb7cd3c2f9e259897a5b2', '445980bbca070f028c588ae28833dfd19ada890c8498a2cc7a8be47d00c68d77', 3404, '4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6', 1798373648, '{"kind":3404,"created_at":1798373648,"tags":[["status","refusal"],["e","445980bbca070f028c588ae28833dfd19ada890c8498a2cc7a8be47d00c68d77","","root"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["reason_code","below_rate"],["t","maxplayer"],["v","1"]],"content":"It pays 1 sat, below the rate of 100 sats.","pubkey":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","id":"a159b8a8ea666b07b5ae19305f88146c36e109bd113eb7cd3c2f9e259897a5b2","sig":"ddfca11c31f20831e87a8f8e0b7df2c61aa45f8724db3a2e32afdbebe29ecf1262376f1149b09693aa51f11a4993164e516c1e3fb558de4b940a918f5269ba2c"}');
INSERT INTO offer_events VALUES ('85dd5628a1d7111b75838dbbb5ca8413ddb26dca0ca5e8b845e4af10d7f76e96', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 3402, '4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6', 1798373648, '{"kind":3402,"created_at":1798373648,"tags":[["status","processing"],["e","08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","","root"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["creq","creqAp2FpeEAwOGFhMmIxZWEyYTBhMmZiNzIwNzgyZjczMTUyYTE1Njc2ODY2MmE1MzcwODE0Y2I0ZGUzNGU1YTIwNWJlMjcxYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM0ODY5YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3k1dWQ3eHlzdjhwZm1yeXNtZnp5Z2N2ejllNWxsdWh3cDg1ZGpmNmFucTJmMDNwM3hmZXN3MHhkOXlhZ4GCYW5iMTc="],["capabilities","node","python","rust"],["t","maxplayer"],["v","1"]],"content":"","pubkey":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","id":"85dd5628a1d7111b75838dbbb5ca8413ddb26dca0ca5e8b845e4af10d7f76e96","sig":"e61b5bdbae268f15dcccf5b4db95cf1617967d7d98f59075184f658bc671d0dc5aba4956b4fe94e4758f9a79d6b84152833c9913a41670dc7d4958b420f14227"}');
INSERT INTO offer_events VALUES ('8f17ad77f0a510a5ec907b04481a95cb60c596d552fb98f04a5ddce36a465e77', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 3405, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 1798373648, '{"id":"8f17ad77f0a510a5ec907b04481a95cb60c596d552fb98f04a5ddce36a465e77","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373648,"kind":3405,"tags":[["status","accepted"],["e","08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","","root"],["e","85dd5628a1d7111b75838dbbb5ca8413ddb26dca0ca5e8b845e4af10d7f76e96"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["t","maxplayer"],["v","1"]],"content":"","sig":"04fe4ca341c3eed001adfb6e300afae9dcd541c9cd61d222d447c82099094069cf91a26d8095927592e0f774533577ec8c53fa03b7462470a32fe3168ffa1890"}');
INSERT INTO offer_events VALUES ('06aa28604ff28e2bd9114acb204e0e75b4bed29666cc548f6a0b5f58f484e16a', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 3404, '4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6', 1798373649, '{"kind":3404,"created_at":1798373649,"tags":[["status","progress"],["e","08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","","root"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["reason_code","other"],["t","maxplayer"],["v","1"]],"content":"Work has begun.","pubkey":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","id":"06aa28604ff28e2bd9114acb204e0e75b4bed29666cc548f6a0b5f58f484e16a","sig":"cf47d6edf53b299fbf1da195a629432016429507bf53e36f4a6035df2c9094ddc0c2bfee08a5aaca61d4cfc43edac11eff7eacf79bd6887ef0b248ade289a1a2"}');
INSERT INTO offer_events VALUES ('03490ae79f9c92df98bf81c9443ef4d0293c0aaa3435e0abbac94ee0d309ff62', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 3403, '4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6', 1798373652, '{"kind":3403,"created_at":1798373652,"tags":[["e","08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","","root"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["delivery","git"],["output","text/plain"],["amount","100","sat"],["job-hash","3eab7da0e84e89ae2db99a1e1e801db2f0c0c7fc2df755167bacbc3bf6961e0a"],["sig","seller","83bc7d5d3301a02790ee3f3139402fada78f8ab29a07a7983da64d161db24f9eab526cac093ccf7c6ff79ba6b53452207a3b045a9372d3aab72340ba3ae38eda"],["commit","3664822f3cd9680cbe6f8c1d6e9908c14273cf41"],["repo","http://127.0.0.1:34869/git/4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6/m4a71be3120c3853b.git"],["branch","maxplayer/08aa2b1e"],["harness","custom"],["usage_transport","side-channel"],["metadata_trust","seller-claimed"],["wall_time","1948","ms"],["tokens","400","total"],["tokens","208","input"],["tokens","192","output"],["t","maxplayer"],["v","1"]],"content":"delivery commit 3664822f3cd9680cbe6f8c1d6e9908c14273cf41","pubkey":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","id":"03490ae79f9c92df98bf81c9443ef4d0293c0aaa3435e0abbac94ee0d309ff62","sig":"4cb645c55e051cbfce4fcc65d772e3d0fe8e1838fcc2efd49f2f852427ead27a1ca537755dadf2998c39988a64df3b19b3bfd39998b4929e8eafe27ddfeedbce"}');
INSERT INTO offer_events VALUES ('f484ae84d0003aacaf0dd7f37be4ca037dbadf2e9bf0545bf6d36982b048fa98', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 3406, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 1798373654, '{"id":"f484ae84d0003aacaf0dd7f37be4ca037dbadf2e9bf0545bf6d36982b048fa98","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373654,"kind":3406,"tags":[["status","accepted"],["e","08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","","root"],["e","85dd5628a1d7111b75838dbbb5ca8413ddb26dca0ca5e8b845e4af10d7f76e96"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["t","maxplayer"],["v","1"]],"content":"","sig":"622d50db8dc0487eee711925e598c8623e9f6165a70f64cd73da18f89a9375f490425d79c279f9f12415338d29b9b44b17733bc9358b50055169d782d2972238"}');
INSERT INTO offer_events VALUES ('7345da3d5b6ad08e80080d629e4cd12e7a5fbfa0341a4f8e5f9aea162009b534', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 3400, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 1798373655, '{"id":"7345da3d5b6ad08e80080d629e4cd12e7a5fbfa0341a4f8e5f9aea162009b534","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373655,"kind":3400,"tags":[["job-hash","3eab7da0e84e89ae2db99a1e1e801db2f0c0c7fc2df755167bacbc3bf6961e0a"],["amount","100","sat"],["e","08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","","root"],["e","03490ae79f9c92df98bf81c9443ef4d0293c0aaa3435e0abbac94ee0d309ff62","","reply"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["mint","http://127.0.0.1:34869"],["sig","seller","83bc7d5d3301a02790ee3f3139402fada78f8ab29a07a7983da64d161db24f9eab526cac093ccf7c6ff79ba6b53452207a3b045a9372d3aab72340ba3ae38eda"],["sig","buyer","0b4b26144e9296fd78b33d26658799ea9eccf95dc9ce261205f44c88d1dad6cbefb0f5ef710256adf32c362c906a5c90e0f0428abc82cf9d73b50a42d0d15991"],["creq-hash","e5966aa007204246b9adc104e6ba0d29e21050ec44a749b215df2b1f844de757"],["delivery_integrity_hash","3664822f3cd9680cbe6f8c1d6e9908c14273cf41"],["delivery_kind","fork"],["t","maxplayer"],["v","1"]],"content":"","sig":"db9a90f1df284cce06fbc5ffdc122ef135d0c6e305c81c33b5e0e0e3216d8a730b16df794c6d9744fe0e06a36b3744268433cc6bb9b68215509ae20b7faff814"}');
INSERT INTO offer_events VALUES ('aca38dd4dd985b23730c647dfdc9e6c6f83a3b8e30e1f4f50b241246af61abc1', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 3402, '4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6', 1798373657, '{"kind":3402,"created_at":1798373657,"tags":[["status","processing"],["e","6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","","root"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["creq","creqAp2FpeEA2MzgyZmJmNTIxMGEzYjFkYjM1ZGY2ODMzZTBkYmMyNmJhZjkzNDc3MjYwZjJmMzMzZmRjNzhkYjcyOWE0MjMyYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM0ODY5YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3k1dWQ3eHlzdjhwZm1yeXNtZnp5Z2N2ejllNWxsdWh3cDg1ZGpmNmFucTJmMDNwM3hmZXN3MHhkOXlhZ4GCYW5iMTc="],["session","1"],["capabilities","node","python","rust"],["content-id","9919784464ad55e559b4728d2ff42b8d8facd93801a07d15217f808ebd8f0a43"],["content-commitment","9c277a5e20eca7208907d426b46d11ad07502ebb5dbc94ebcb584f2f72bd9369"],["t","maxplayer"],["v","2"],["job","b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"]],"content":"","pubkey":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","id":"aca38dd4dd985b23730c647dfdc9e6c6f83a3b8e30e1f4f50b241246af61abc1","sig":"e4e77c65d35240587e8ef1f94c6bc871873d69caaab4b72511a706ec14b4e65349af8aef4ea6ce0708288b98b3861d1044e10c84f12e807634a6221e936fe77b"}');
INSERT INTO offer_events VALUES ('7dea6d095ebfb72a04b1eb51e58e0f0791b8a4f407aef49f3805efb9321311f5', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 3405, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 1798373657, '{"id":"7dea6d095ebfb72a04b1eb51e58e0f0791b8a4f407aef49f3805efb9321311f5","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373657,"kind":3405,"tags":[["status","accepted"],["e","6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","","root"],["e","aca38dd4dd985b23730c647dfdc9e6c6f83a3b8e30e1f4f50b241246af61abc1"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["t","maxplayer"],["v","2"],["job","b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"]],"content":"","sig":"97232dc872e90bafb2f5c3aa11c3d8b6d7e1af3e878ad5f25a32def5d31a7a8567a9863d697feb3aae3a50b2ab734fd6e8b85f5766118f260bd7d97f1c2bce16"}');
INSERT INTO offer_events VALUES ('e43a0d415a4ef21c0f28152648d512d466c2bb7c9ec76af001935044ca7df03c', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 3404, '4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6', 1798373657, '{"kind":3404,"created_at":1798373657,"tags":[["status","progress"],["e","6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","","root"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["reason_code","other"],["t","maxplayer"],["v","2"],["job","b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"],["award","7dea6d095ebfb72a04b1eb51e58e0f0791b8a4f407aef49f3805efb9321311f5"],["content-id","ae7ef76f6e61f3d6635cbdeea2b86efc06d21c41b9dd5c34809baa1035010590"],["content-commitment","59a80dbc6dae018c086a8331c5f11f4d440c37e503d065999cf202de4f571d87"]],"content":"","pubkey":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","id":"e43a0d415a4ef21c0f28152648d512d466c2bb7c9ec76af001935044ca7df03c","sig":"cea2e75d12d8d2092339f07a9c1f7853d2eaeb623018ae21bcd06e65e61815a4a565b33aa2aec886c9b145a3ac9e3d944cbb665fd4bea809f7883dcf1a1ea652"}');
INSERT INTO offer_events VALUES ('80fb909ba67be0294cc811464e904392260f1ef564c8297d826f4a9079a403da', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 3403, '4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6', 1798373660, '{"kind":3403,"created_at":1798373660,"tags":[["e","6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","","root"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["award","7dea6d095ebfb72a04b1eb51e58e0f0791b8a4f407aef49f3805efb9321311f5"],["delivery","git"],["output","text"],["amount","100","sat"],["job-hash","250f9594cad3591a5610b1177db8372653940240f1bb25e6a630bc2292988c32"],["sig","seller","d76ef0073ec53516fd54b76e2bbbee8a38d09600d2f0b7362e27aa88736c521b8de864adccd335f9fc58cd048adcb606906b676766fafaf6e15cddee4e6d5624"],["commit","230131ea5ff0c96615670b7175c4ed2e161cbbef"],["repo","http://127.0.0.1:34869/git/0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c/b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"],["branch","refs/heads/delivery/6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232"],["metadata_trust","seller-claimed"],["wall_time","1768","ms"],["tokens","494","total"],["tokens","302","input"],["tokens","192","output"],["t","maxplayer"],["v","2"],["job","b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"]],"content":"","pubkey":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","id":"80fb909ba67be0294cc811464e904392260f1ef564c8297d826f4a9079a403da","sig":"9eacc47983e1e434130cd255e07b3f8cd1f8b2700075d8a5da6a4566137d948a43f38bda9b2dc140a3b09b05c6e6182cc29aa9188a8e89f48fbf2cb6377cf347"}');
INSERT INTO offer_events VALUES ('0077d7d1b1cc9d368f6c714c58545f51edf74e5a0d57150a02d1f45dabce4dc4', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 3408, '5ee89336771f17873fcbbf8191ef4b3d3298a9fd20dade1e684034104a232df7', 1798373661, '{"id":"0077d7d1b1cc9d368f6c714c58545f51edf74e5a0d57150a02d1f45dabce4dc4","pubkey":"5ee89336771f17873fcbbf8191ef4b3d3298a9fd20dade1e684034104a232df7","created_at":1798373661,"kind":3408,"tags":[["t","maxplayer"],["v","1"],["e","6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","","root"],["e","80fb909ba67be0294cc811464e904392260f1ef564c8297d826f4a9079a403da","","reply"],["visibility","private"]],"content":"{\"schema\":1,\"subject\":{\"offer\":\"6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232\",\"event\":\"80fb909ba67be0294cc811464e904392260f1ef564c8297d826f4a9079a403da\",\"kind\":3403,\"commit\":\"230131ea5ff0c96615670b7175c4ed2e161cbbef\"},\"input_sha256\":\"c1f16f2700158adf37579f4a26c1fde330e46a089c4e1e7020a8fe8fd53445b5\",\"status\":\"ok\",\"results\":[{\"classifier\":\"execution-safety\",\"version\":\"1\",\"label\":\"safe\",\"probabilities\":{\"safe\":0.99,\"unsafe\":0.01}}],\"error_code\":null}","sig":"4511682b9327748deb8f69042caf4844a6ba0bfa62ec39d0d825bc1a67aeaf77aa03508d2fc7c4d1948f99b4eeaa5a1aa4df399530022532d8f35acd8785c0da"}');
INSERT INTO offer_events VALUES ('5b37bf2fe309fc2dcad98bd32f8f0217d14ed82b3fa634b950e1fd08bb9251f1', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 3406, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 1798373661, '{"id":"5b37bf2fe309fc2dcad98bd32f8f0217d14ed82b3fa634b950e1fd08bb9251f1","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373661,"kind":3406,"tags":[["status","accepted"],["e","6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","","root"],["e","aca38dd4dd985b23730c647dfdc9e6c6f83a3b8e30e1f4f50b241246af61abc1"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["t","maxplayer"],["v","2"],["job","b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"]],"content":"","sig":"38aee5cd52c17bf79645d8befa7b0b935a8e0485c37ba84aa496f6c78f643aeb473eb21c5dd7d2ff653e73e62c2f429d95863c283b42fa950348dd3f4e414532"}');
INSERT INTO offer_events VALUES ('7fe8dafe47a43cb462e9e2cf047f0b08b6fbbf5f4983b8a6e22a112343fec6ff', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 3400, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 1798373661, '{"id":"7fe8dafe47a43cb462e9e2cf047f0b08b6fbbf5f4983b8a6e22a112343fec6ff","pubkey":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","created_at":1798373661,"kind":3400,"tags":[["job-hash","250f9594cad3591a5610b1177db8372653940240f1bb25e6a630bc2292988c32"],["amount","100","sat"],["e","6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","","root"],["e","80fb909ba67be0294cc811464e904392260f1ef564c8297d826f4a9079a403da","","reply"],["p","0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"],["p","4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6"],["mint","http://127.0.0.1:34869"],["sig","seller","d76ef0073ec53516fd54b76e2bbbee8a38d09600d2f0b7362e27aa88736c521b8de864adccd335f9fc58cd048adcb606906b676766fafaf6e15cddee4e6d5624"],["sig","buyer","4e8a8524a8157a20c4ddd43a7707a1428c6f524272df197e58b51fe9827a661a13e3a727176fe1a7fd003b55a31c71ed12425cf3286d9daba1ebbf04eed08dee"],["creq-hash","84de1284761891b264173a3187a769638a728fd1f5576a51f82a70028359df49"],["delivery_integrity_hash","230131ea5ff0c96615670b7175c4ed2e161cbbef"],["delivery_kind","fork"],["t","maxplayer"],["v","2"],["job","b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0"]],"content":"","sig":"afb2970623fe35964f1fa374f0fdc8b8b8a577117c58079fb5df31b7fbfc1cb9805084d43b93002ccd26ca368ada6074d9360ced76fe7738a5f16d543392030b"}');
CREATE TABLE timeline (offer_id TEXT NOT NULL, at INTEGER NOT NULL, sentence TEXT NOT NULL) STRICT;
INSERT INTO timeline VALUES ('445980bbca070f028c588ae28833dfd19ada890c8498a2cc7a8be47d00c68d77', 1798373648720, 'It pays 1 sat, below the rate of 100 sats.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373648898, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('445980bbca070f028c588ae28833dfd19ada890c8498a2cc7a8be47d00c68d77', 1798373649019, 'Our refusal was confirmed by the relay.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373649054, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373649087, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373649185, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373652446, 'Delivered as commit 3664822f3cd9.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373652654, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373655313, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373655744, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1798373656817, 'Paid 100 sats.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373657309, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373657598, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373657612, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373658019, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373660544, 'Delivered as commit 230131ea5ff0.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373660693, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373661996, 'The reviewer found the delivery safe.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373662002, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373662086, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373662512, 'Paid 100 sats.');
CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  offer_id TEXT NOT NULL,
  purpose TEXT NOT NULL,
  event TEXT NOT NULL,
  -- The envelope to wrap for each recipient before the event goes out.
  envelope TEXT,
  expires_at INTEGER NOT NULL
) STRICT;
CREATE TABLE opened_wraps (id TEXT PRIMARY KEY, created_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO opened_wraps VALUES ('641e8268d1e1ee8b0f24eb44974376e6a7a7522edd3e4043c926a9740e6fa6d0', 1798373549);
INSERT INTO opened_wraps VALUES ('7ad15089d4ecd8dd417583cc6fd913dd95c3b8c0ede1f8e4b87b7b540218666c', 1798373562);
INSERT INTO opened_wraps VALUES ('c981f848fc43eb36f5bd31f104a012059061332b65a4448ed2cc9768d4b016af', 1798373578);
INSERT INTO opened_wraps VALUES ('192bacb053fe259d3fd61cac9b42a835b4df6201421d6ef4d2b98307c5bb3fd1', 1798373588);
INSERT INTO opened_wraps VALUES ('96d8de9dd34630f3a79aec1a03a7ced5d6183ebba80892124289eb300c9978a1', 1798373593);
INSERT INTO opened_wraps VALUES ('fe8b455d69cd5570d94f898db74ab75f0b767ed9ad24518d98b03a75a4039759', 1798373622);
CREATE TABLE early_envelopes (
  content TEXT NOT NULL,
  envelope TEXT NOT NULL,
  received_at INTEGER NOT NULL
) STRICT;
CREATE TABLE profiles (pubkey TEXT PRIMARY KEY, name TEXT, created_at INTEGER NOT NULL) STRICT;
CREATE TABLE violations (
  event_id TEXT PRIMARY KEY,
  clause TEXT NOT NULL,
  code TEXT NOT NULL,
  sentence TEXT NOT NULL,
  seen_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
CREATE TABLE missions (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  turn_id TEXT UNIQUE,
  phase TEXT NOT NULL,
  -- 1 for a failure that is not dismissed.
  on_top INTEGER NOT NULL DEFAULT 0,
  updated_at INTEGER NOT NULL,
  -- What its logs and kept files take up. 0 until measured; null while it runs and once they are gone.
  disk_bytes INTEGER,
  facts TEXT NOT NULL,
  terms TEXT NOT NULL
, offer_id TEXT) STRICT;
INSERT INTO missions VALUES ('msn_11ed92052f05', 'market', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 'merge_wait', 0, 1798373652434, 81921, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":false,"deadline":1798377247000,"hasCheckout":false,"usage":{"wallTimeMs":1948,"inputTokens":208,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"3664822f3cd9680cbe6f8c1d6e9908c14273cf41","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798373651660,"endedAt":1798373651793,"artifactHash":"sha256:18ac1f52351c405a17a6026b7a429066c3635c5472dbe71e4c481678f7cef0fa","excerpt":"Verification of commit 3664822f3cd9680cbe6f8c1d6e9908c14273cf41\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 3eab7da0e84e89ae2db99a1e1e801db2f0c0c7fc2df755167bacbc3bf6961e0a.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"3664822f3cd9680cbe6f8c1d6e9908c14273cf41","usage":{"wallTimeMs":1948,"inputTokens":208,"outputTokens":192},"reviewRisks":[]},"endedAt":1798373652434}', '{"offerId":"08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271","buyer":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","offerDeadline":1798377247000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"3eab7da0e84e89ae2db99a1e1e801db2f0c0c7fc2df755167bacbc3bf6961e0a","seller":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","agentId":"custom","awardedAt":1798373649,"deadline":1798377247000,"sources":{"scope":"public"},"destination":{"url":"http://127.0.0.1:34869/git/4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6/m4a71be3120c3853b.git","ref":"refs/heads/maxplayer/08aa2b1e","branch":"maxplayer/08aa2b1e"},"confidential":false,"allowInline":false,"reviewed":false,"wantsAnswer":false,"checksOptional":false}', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271');
INSERT INTO missions VALUES ('msn_7edc33ea8178', 'market', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 'merge_wait', 0, 1798373660534, 0, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":true,"deadline":1798377256000,"hasCheckout":false,"usage":{"wallTimeMs":1768,"inputTokens":302,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"230131ea5ff0c96615670b7175c4ed2e161cbbef","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798373659999,"endedAt":1798373660082,"artifactHash":"sha256:3e8a26969780c5d446212374471f380e27e732c920b9b62d4e530223f6f7e8a1","excerpt":"Verification of commit 230131ea5ff0c96615670b7175c4ed2e161cbbef\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 250f9594cad3591a5610b1177db8372653940240f1bb25e6a630bc2292988c32.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"230131ea5ff0c96615670b7175c4ed2e161cbbef","usage":{"wallTimeMs":1768,"inputTokens":302,"outputTokens":192},"reviewRisks":[]},"endedAt":1798373660534}', '{"offerId":"6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","buyer":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","offerDeadline":1798377256000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"250f9594cad3591a5610b1177db8372653940240f1bb25e6a630bc2292988c32","seller":"4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6","agentId":"custom","awardedAt":1798373657,"deadline":1798377256000,"sources":{"scope":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c"},"destination":{"url":"http://127.0.0.1:34869/git/0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c/b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0","ref":"refs/heads/delivery/6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232","branch":"refs/heads/delivery/6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232"},"confidential":true,"allowInline":false,"reviewed":true,"wantsAnswer":false,"checksOptional":false,"session":{"agentDeadline":1798376956000,"mayAsk":true}}', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232');
CREATE TABLE letters (
  mission_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  digest TEXT NOT NULL,
  line TEXT NOT NULL,
  PRIMARY KEY (mission_id, seq)
) STRICT;
INSERT INTO letters VALUES ('msn_11ed92052f05', 1, 'ea5cca030f3b0525cedd27acf76b392fd2813d9e169846ba6a9ff2d66dd44a98', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T12:14:09.118Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_11ed92052f05","mission_seq":1,"block_id":"sb_255d5c0e3dfc","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"judging","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-27T12:14:09.118Z","updated_at":"2026-12-27T12:14:09.118Z"}}');
INSERT INTO letters VALUES ('msn_11ed92052f05', 2, 'fc4752e18657054e898e2e53618e56cb4e8a6f4999080de537a9c6fd83d20dfe', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T12:14:09.312Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_11ed92052f05","mission_seq":2,"prev_letter_id":"ea5cca030f3b","block_id":"sb_255d5c0e3dfc","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"executing","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-27T12:14:09.118Z","updated_at":"2026-12-27T12:14:09.312Z"}}');
INSERT INTO letters VALUES ('msn_11ed92052f05', 3, 'f5166999ec1db9d78cb4ac76ac1ab8da8111fc2ea98227731a44494df38fc68c', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T12:14:11.803Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_11ed92052f05","mission_seq":3,"prev_letter_id":"fc4752e18657","block_id":"sb_255d5c0e3dfc","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"gate","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":400,"started_at":"2026-12-27T12:14:09.118Z","updated_at":"2026-12-27T12:14:11.803Z"}}');
INSERT INTO letters VALUES ('msn_11ed92052f05', 4, 'daf7d6ee7c43eb0f2048ed5ed008aaf30d98d3ca17d98de51b5aa1a213b0a475', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T12:14:12.434Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_11ed92052f05","mission_seq":4,"prev_letter_id":"f5166999ec1d","block_id":"sb_255d5c0e3dfc","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:18ac1f52351c405a17a6026b7a429066c3635c5472dbe71e4c481678f7cef0fa"},"receipt_candidate":{"block_id":"sb_255d5c0e3dfc","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-27T12:14:11.660Z","ended_at":"2026-12-27T12:14:11.793Z","artifact_hash":"sha256:18ac1f52351c405a17a6026b7a429066c3635c5472dbe71e4c481678f7cef0fa","stdout_excerpt":"Verification of commit 3664822f3cd9680cbe6f8c1d6e9908c14273cf41\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 3eab7da0e84e89ae2db99a1e1e801db2f0c0c7fc2df755167bacbc3bf6961e0a.\nok attestation: No checks are declared, and none is present.","evidence_refs":["gate://msn_11ed92052f05","result:3664822f3cd9680cbe6f8c1d6e9908c14273cf41"]}},"packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":400,"started_at":"2026-12-27T12:14:09.118Z","updated_at":"2026-12-27T12:14:12.434Z"}}');
INSERT INTO letters VALUES ('msn_7edc33ea8178', 1, 'b66fd4105031dfc4944a7939eee2ba917c4616577081a71a8b74df069580caf9', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T12:14:17.614Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_7edc33ea8178","mission_seq":1,"block_id":"sb_6ed98c629808","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"judging","tokens_total":0,"started_at":"2026-12-27T12:14:17.614Z","updated_at":"2026-12-27T12:14:17.614Z"}}');
INSERT INTO letters VALUES ('msn_7edc33ea8178', 2, '53c1a2b9e28dd4f15159a9d3083e3e40c23d74799cd52467d8333b323a9b7384', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T12:14:17.831Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_7edc33ea8178","mission_seq":2,"prev_letter_id":"b66fd4105031","block_id":"sb_6ed98c629808","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"executing","tokens_total":0,"started_at":"2026-12-27T12:14:17.614Z","updated_at":"2026-12-27T12:14:17.831Z"}}');
INSERT INTO letters VALUES ('msn_7edc33ea8178', 3, '60c6c86a1cbc17d02770116e12c43fcfeadef597a7b18f36bfa80f2e6401ed71', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T12:14:20.085Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_7edc33ea8178","mission_seq":3,"prev_letter_id":"53c1a2b9e28d","block_id":"sb_6ed98c629808","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"gate","tokens_total":494,"started_at":"2026-12-27T12:14:17.614Z","updated_at":"2026-12-27T12:14:20.085Z"}}');
INSERT INTO letters VALUES ('msn_7edc33ea8178', 4, 'ecfe9a182000e44af0b0ad748c06e437c5e71a52126ace95abe5c3406395e5b1', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T12:14:20.534Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_7edc33ea8178","mission_seq":4,"prev_letter_id":"60c6c86a1cbc","block_id":"sb_6ed98c629808","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:3e8a26969780c5d446212374471f380e27e732c920b9b62d4e530223f6f7e8a1"},"receipt_candidate":{"block_id":"sb_6ed98c629808","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-27T12:14:19.999Z","ended_at":"2026-12-27T12:14:20.082Z","artifact_hash":"sha256:3e8a26969780c5d446212374471f380e27e732c920b9b62d4e530223f6f7e8a1","evidence_refs":["gate://msn_7edc33ea8178","result:230131ea5ff0c96615670b7175c4ed2e161cbbef"]}},"tokens_total":494,"started_at":"2026-12-27T12:14:17.614Z","updated_at":"2026-12-27T12:14:20.534Z"}}');
CREATE TABLE block_versions (
  id TEXT NOT NULL,
  repository TEXT NOT NULL,
  -- 'boundary', whose value is a branch's tip, or 'contract', whose value is a gate.
  side TEXT NOT NULL,
  value TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (id, repository, side, value)
) STRICT;
CREATE TABLE mission_receipts (
  store_version INTEGER PRIMARY KEY,
  mission_id TEXT NOT NULL UNIQUE,
  receipt TEXT NOT NULL
) STRICT;
CREATE TABLE wallet_mints (
  url TEXT PRIMARY KEY,
  -- It is or was in config.toml. Any other mint is reached at a public address only.
  trusted INTEGER NOT NULL DEFAULT 0,
  -- Moves by each transfer's terms. The proofs must add up to it.
  booked_sats INTEGER NOT NULL DEFAULT 0,
  halted TEXT
) STRICT;
INSERT INTO wallet_mints VALUES ('http://127.0.0.1:34869', 1, 200, NULL);
CREATE TABLE wallet_keysets (
  mint TEXT NOT NULL,
  id TEXT NOT NULL,
  derivation TEXT NOT NULL,
  active INTEGER NOT NULL,
  fee_ppk INTEGER NOT NULL,
  expiry INTEGER,
  keys TEXT,
  restored INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (mint, id)
) STRICT;
INSERT INTO wallet_keysets VALUES ('http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 1, 0, NULL, '{"1":"02d990999517ea9b1913af6fd6f3d17896e93ed4a4be89e16c788f5f56407bbbb3","2":"02239e220c4d7ea7c62dc1b8bf8c290cd5c1f3201b1cd812f74d743e39300ce576","4":"023abbf0c783ec3ed4a0cdb1a9c7c2cb4a76006bc7637346e33ba9a97704419d68","8":"03e41d5e418236e377120c03b5bb1177ed38b9adb7ed79e1848fb2b8b635054c6c","16":"03b3dc145b3fce8e36a720556dc6dae54a3df02af55aaafc8b76e611962a5f60ef","32":"039e93db2a183574b0ade263944c403baab4aa00b74cfe42ebd6e32fe02b935f09","64":"03edc6b229e6e7572777c9169ba79abf7e9ded236ddcec50ccede5ad622d1e3c19","128":"02129beab17b995649a1793e41df41adf7ac2ff5c33e79a6a08485d6e14175910c","256":"02872dd041cf2474d7be725787a5f672760258e8e97e4f545c3917e631f1eea235","512":"02e1e43ae32f4b8150f56b1a968de288d088a0195f565bedd9c9089b617a407670","1024":"02a716dce2956c42478c31e394d511e58463f81d380fe2316e446e72077ca207d7","2048":"03daebba6a39343d65cfbe20dd929d5eab329316e935ebcd48b12ac66d752f51ec","4096":"0208117978522ad7b14ae4b9592725e791cc720b11ba42114c348648e233a4a4da","8192":"031046eae5dc6a2199e06514dd0e0815b90badd133ef58e83559d75e45dc217c8a","16384":"03f87a83992692a9bdecc87d75379998e98db7fe0ca0795dc97caaf3329548fbfb","32768":"034ad757db2b10583dcf8aa676c7a5c4f827d75b35164f9a385221017a74c368b4","65536":"039593fb41ce226ec2502c1e83073d9fa63583344124d69dd207ecac24759d87bf","131072":"0398f542e3cc71c858fb41ba53dbac3a7d87f0090145b4d6ac1310ddbb4a2db10d","262144":"027c7dbda888b05a0e18bca5c551083a657b25d1940850e17c8bf4f45af396f5bf","524288":"029dd97af1b1ca0d1ae75c5a9fe08ab2bb050a1ec45e93daa41129d4d75ff3206c","1048576":"03c15e39540821b6a6808e6ff2a21f2134a32f8e8737707f7d26441e693dec38d2","2097152":"02175555cd66be20ee15077d69d261eb91734a02103ea553d97d0d2711b6478f82","4194304":"03a93523c53160a3e9563a18ebf02029394eb4a8eb0498f015f0ed36d5fb7f9626","8388608":"034403a91108c59636e061b0792db49cdb0b0d9511c5b9e91a79bddd8567702622"}', 1);
CREATE TABLE wallet_counters (derivation TEXT PRIMARY KEY, next INTEGER NOT NULL) STRICT;
INSERT INTO wallet_counters VALUES ('019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 11);
CREATE TABLE wallet_proofs (
  y TEXT PRIMARY KEY,
  mint TEXT NOT NULL,
  keyset TEXT NOT NULL,
  counter INTEGER NOT NULL,
  sats INTEGER NOT NULL,
  sealed TEXT NOT NULL,
  reserved_by INTEGER
) STRICT;
INSERT INTO wallet_proofs VALUES ('0219f89a2aa25e9367c14c5d2cfe6504c4f848b33f8cd3b881886bfe9461a423cc', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 0, 4, 'aes-256-gcm 6iGLKM2ivHpfjPNZ07B3r/sPyl9VWSI05AYfgTjQkW0lzHaPHTdywk6LoTpyH1hOwzMpgUOkaLCdhB+8HpW3Om7wB+lJ84hWLlg2vbTHcFaBM9tXZzCag4n6H5e6mIeIGjVphVBKQc4SzoEQ5goYztJc1vXkmXvz3HB0B6roL6KoZpC70cBKSgfKPi6Yk7YafxomHM5WoBKUfCWHx7BErAKBiruQ6zODPDQkdira9J898zo/4aPnssiyiBmyhiOEvepoxfv6Qf3ALHv/n8gwUoXO7jb2ni2Z3b5c6odhq9V5KRt15blIUseNSzQyAxTUCp3bHdTdkqb5X2/+/pEAVnxKCbQuz/yGO+dReTPmrjwpqOKXEBqvTD3ZfDYniRzvFoE8J049NmWxIKu5ULlX8vvdxBUS73kx77k/XIjtAuskJnt+3i1D0aT/MWBS84xqhkPq2wDc2K+qbNeLIBUHPgT88WUrJQkXIywi0kQGrNSf0aLzJtmzyPchkp7alM96Xm2RjYp+jL1cF5GINlsEQ6rLBAT9SRRg5Id9ybEoPP5Gs2G7XUFAQXdtpHdxop38A5d7UlzVZIeJ3k/UgIqSEf9se9IjPeYVepNOdyL/ZtaXnqJP2Bnvm6ArAZ6l3QGQ50Awu7k=', NULL);
INSERT INTO wallet_proofs VALUES ('02ef151d06e27e3869d76e27d354a10f12f70325baf2eea52b48cb79142ba08e04', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 1, 32, 'aes-256-gcm Ktwfe8iWRN6BsS65mt1x6ISxQv2C5TvsOMfYxEjLdlH4JVXAjz9wjgYgCmt1J/iR19meVfGqXCProGPmcV0Wy4duEJtSAReTrkuubCtiuv0RXHsaXn89dGlEw4TBtmNiS79R9S7qW92hxW03yIYpntB7T9+CxbwIfnpOBu0SpuWj5h0l5Wi44eW4Rb9055z0P6iymvslLDa7LYobGt4rTBou2w+KHMiDpxqvCRoD8iL9NN+Rw4jJPsJq/Ix/UFGDS7eaRdtrIWmxuGf7BIjPwLY+ku48mlAzfLS8JoWujuptt4+cvai6EGmyjJ22rt4OVm7IOI23MVJC8qtdF5McPaYCFO4+ThtsEx7jqoco8hE/CUCUvjwaUEGDgeRz6Tyi2QMqscLjx2LIRpbF1hpsL3Jl8FnvF096HZrEpxcbmEkiKwiKrXk1uiiJzdpEWeSAqWv0YwWu7tA3g+Ob8xqQcq85YJ7GiAyQTe0NqTSNgdylNpeWQgiBYRJ54SDaphxQsPDDQS6xwHyAH9KdDTTh4VgblCcyR43dBTDta7JnYBUbLAS/b1TigVFYo608GD77PUwxyJZUc6V4i4lBA4lKcKehHp+lI4LNpeTdac7dqFcepH2jXuLbC0gBzgCyoC0P0QdKIoKo', NULL);
INSERT INTO wallet_proofs VALUES ('0211006cbf01db2e7526c8dafdbeb27f263a7588010c855703873ab80a556368a3', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 2, 64, 'aes-256-gcm 3vNlw5FrvPD2VvtU55UxJQ+nrQMjbQWNytec3buIRQ3L3knvVTrgxCJas6Jx5G04jlkLwP/umwjtO6qzM0JjuWKxJvWwNKHThjMZCMybuGp+CIONQLnAl79zhVmhwYVkY8hUSxQWo7//z6BfiECZzD9jFwAlcPmkUDU6dq7zICd/4zNiCP6ENFD3FYXFBAyPaQdjtHRdyin4oManP2KvRCZN+n0n53ouDPS78asNkJ9o54l19O7hOF6bEyGOZeH+sjSv9KJL2FJuP7XTC616L6FcTS6Xj8XdpVqHvVd0yTJ54g5Swvg2h54VELg1DyyNMZSiX+F+/GBKaGCZQUXQqbD8oRhBw1tuonJC2RTVPqhRp+WwmOtrm5bx8ecThoC8e3nkgoekiYcebLnE0B6JOrWW/q2IR7N54q7j35/dxsRKzQkZItjhd1CYmGBU6UXscmkQPWAyWfLtog2fDSet8n25iEBEgjyGw5G4rC1MBQh/jB4DeqDVwmFOUSWCulKPPTkX+7DkwVflFUJ6QsFLDpfl3QHBu1D7V0eCCJjs77LbP3IrWKHQ4m7M1Sa92nWugjagK8xJokqgumB9k0QS+MrI/huXLl0O1qseqD7DnEb/v72xRbDBkvW/24nAmlGJ9fq0r2SM', NULL);
INSERT INTO wallet_proofs VALUES ('0292c72bfe3cbc11b07e3f90ba230b3dd38a9163796db9dd8e5373b6330ca8e19a', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 3, 4, 'aes-256-gcm 5RyiOXnhBdRyiGga+VehaxgN/Fw8mXeAhJivUD9WpDBMPaHgFoS8gNnEhpNEhQNz+b/A6aj/xREviGX1W/12neGFKefOAO+GO3dQ5bPBXvG3m+I7183Rj/raz4Tq+GiwDEiQpZOrAn2fnHP5Bcv9rbC9aFK1mAgRfp9AyOFD5ck+j3VYSd/LnVB2K051Ym7idyjSZwVpBtyJyhMsY4btOnwJ1naN84BNpZNmEfZ+UAWzgWVNQdCLyhlOq1DwRFWL5MvEndqv05tpb0SnDs7u9FyPxesM8Si4nxUk4Er0IMI9HknAjxmAbqWxd9NhDgjxN15mN6imNOKoISX562oegTKqGaC/FBhBpR0GD0q/zvLTI1tbpGjFNiFvULTqmLIUGi71wHSJspnlF7QztvMyT0g/5quUbF6Xzg1PfoNT8XHh7eO9oMKrjbTQIHChtjFEohH10pPg+XsPz6/B+jw5qYiGMcxWp4e/j5e4yQqgbivfne2OuEVsXKCj/DkRp7CQ8Eq01uQzzD9Po1DeLan4L7otSw9k5TWizN8HVhCstnVSsK2lx8z1btH90xSGNi/hn9/+ksMjTm2hB+NmFrEVy5eO5dIGW7+0HdBxvdb90ABZ2d3Uty9/Ptb3r72hoR8qNLuHtiM=', NULL);
INSERT INTO wallet_proofs VALUES ('0247c9a5ff2881768dd604c3e0990a5d303722288ba74d8672c43fbc1b651d134f', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 5, 64, 'aes-256-gcm HFnB6bbs7KihRXhz2rZW5V75M+nD8lCP4xDuVfE17R9Jgqt+vGuN8UlzOFdFAoEkfPPCb28or86NWiC4vsOr/dWqidCYHUgk3Gv5sL6YB0E8QIZ7Z0++fe+qGbSEGbeZJZqcFZWWRCqZ3aiHPWXJViS+XEeQjHN1UIRQpewGIFu37/JPd+ll1sydxE5eSqQR22H85fM2Ip1Jfxjb55TCTBg8/xb9Ot+enDXaFaqlOSRW/ipwAV1TPomHRQbWVZsxQ8ypAvsQpUqBR+Skgv4CNzriMC6aXi+0C8YlSX/YWYwRk7kuMcxjHqtKxg9G1NuPo44Vkdxvo9JgIve2AX9Otyzic/iarPLWSkm9z6NFJOU7XPSUMIErCi6AkMuXjKdGaKBAU+QbOcsycnQKj4aaQZTdtk6cwerpWYkOsTwGYqWgHheJNTUBRoO4Hki4TU/5qNYW8wlPZdJiROiojruWQSIThs/yDjAn9hbw0CzVjaSeMU3g0asiVJWqkz//hak+MLuANonu+QGVBukoRqmilTyYnYd1Wn1VDDBSrMIQL5vzdL1MIxHX/O0tyu6YQ+LphxJcxHxOj/3rGWDdNi229LbxViIx+17uaMGSwFhk5qgb4Bgd8ia05kw8w8EhoVRn3C6NjDrf', NULL);
INSERT INTO wallet_proofs VALUES ('0235a18f59bc97aaec58a33f00adf69284f057690fef89b98031eaf0d2bd7a470b', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 10, 16, 'aes-256-gcm RxOfMapC0ksjuHHl4BxnQh1l1Wrh95s/oTd7z6v5aTfrHF3ESGC7FjWWsC9k6LBtHcrA5/YiBqTedsN8ijklSe55NIgDG4PqDoKc+N/71o1O03wA832eLxMOXElR3QpOYipVkX5AkbzZU1HaxJE/ACz/INXcSRkYR1c+n6jqUHQF1F0FXQtbWHFlbgDbo7PyPwiCw9xgzBUxAlKTHYCYLPqErqZJjnK36NtEU4se8xqPKZFe77aUfkOlp431zbKCds/+CiNa58NULe43m2Yk7Y5nVzrmbxZpZs2MJe1xGZqnqpskiQxa9SFTU4Vl/c9btNGzNyG3DPWf0FBPo3+ullCZMwniwYFdz/6+coW2E9xnji52pStTRsX5vys3vQdUCDBp7oU+hZgbt05q88uwCHmLjEuhfh1oIV5+Y5kwdOMNFjmesOs2QZ8pLpeycIZ32x+abdeUxS8AVhKaBbXlw5YNruyzoXMdAzMbYsz+Z2B3bUTUS+Nxyksdmhpufo8jNmZpA+ZaZQxUEhzW5F0FplP2ivdC5819v5o6giJCcTpRIHCkbgm5eZi7IZG90C7taE5qiT59V3+8rRveSyZTKEWQLHbgV9E0aW/VCzph4Ai5ynwKQEaBQn4y4CVgWNAF8GBb6Cpm', 3);
INSERT INTO wallet_proofs VALUES ('02dc71147f7337804c4fcef33c737fe26c5ae054080bfe818f48d15869e97a301d', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 9, 8, 'aes-256-gcm EqQDaqOxycxXYOLeZBA8VlecQ3ney9hUiD5Wvr+MqTeTSOGUUucybYdRWIVoBlDMvmmyenjiMbKTlz6+UIlyNlLdZctG7Vq4exQkMm2JYTXEOOYmYmhxGgdywO+QurpLxNpuEtW+wo8yIbj/7j04wQTDZt4mc370h+8FHvtAp99CRcvBbVCCHqa5HmvoSLi0DJPFKHiGJdMQQmfl9OwWD42nooa/Fsx+IqGy6IbLyZuCeLr7s1sYdttPaKnlKaTcua+ypoBkebI2VBmWPXIRipvDNNPEZtx6I7C89isegHZHfg8BuPcZBrAU7GoSaond5p7UmVjJbSWYGGkOScXwcKLohdHjJ5kmULLObyW62vevLTO4znL2toMqJb33gYe4KPubHZSooLwnoDxr5v/3zMSl1Hbiq1uGGfcQVX4mBJOQm5bl/xd4RAV5+EtADc2PLjpopO2PDGwpANXE6gS2I5deX/TtKIfmtBMzi80G8KFpiOPfnuFsZr9wrg22b5jVFr/tPbdLac5+gjHVmfrMGeL+NLqzO3Mcl3L7L/SnzguRYo8/CIz7GcEYjL+pgk5Fm9OpKzOm2rYZIQnvD9Se+ANOyTNsZkvI7O+B/4nFEIbY+74ymb+kosx3b3/ZsPmpoMR+g6g=', 3);
INSERT INTO wallet_proofs VALUES ('028a8e2fc32b0fc4d47613781f560dd723644811753098b188aa7ae25570107e6f', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 8, 4, 'aes-256-gcm 9Deo/3v3eIJA6HW4Bv5fg2NKDHVFScn5CRH6MvVx+qTJIazNMBkZKJBiCso02cxNPvc4cPRWDoL62WpocWbH9U9qFb72sMmyxZ05uRAgp5q9kXGI1A0vcwp2vl4TKL6edJBnOaphUoswMBMFmo+UD/FwRGfVYu+W7ffE7qfK4pWVbrKgPmvsb4Zq5zPH8a/xMOrevEuTMtpVYNRNkoKjGfhDvDY+06PNG7tfpeOCaRESrCEexsduVyGpr2ay9V/UqtSm45CM8j2o0JMXPu4dXWItGTRSlPBcUjVR3CrR9kB+41OJVn0RxJknOf1M89df+BUR2iTsAaZmet3OPYWyvdf4FAi58fZm8ph8kBbXep0uYDEzc27OSUeZeddSbaovl0PqIMxADBOI6/l4C2qtYNfnQGIALRWuLPoY6m8oGOsHQH9tUxgjRhFJw/bAnCDGDRoreUylDtVjoQIxvv7GDkOFym6nj+GyM5PILU+sZea+twXJCsKWKUhIxqPoqc1Ukn9XkX7PcbIVkkM5+nQKnath7F+rWtaX7WDOyX7mOQbnHCbWSQlpWzh+xqkRbU8nTEM4X4VIxeV6oh0j5PplmLiCMBAgau0uDd/y18UrHQ//0Co90oSrri9hem77ZiUn+bDAitA=', 3);
INSERT INTO wallet_proofs VALUES ('022a41b44f6cecd27bab6ed729e99f2ac7dae66cd5f92a5e961a90f393f7e9b61d', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 7, 2, 'aes-256-gcm lqdkCRqWrQ2bIx50PJs0trGHYziJi/5N0drKNjKq6DOUnVW8g+xkOh3IGSmF8OFSqDDWjTbwwvTV0FjiC/OTxX7YyM/SXgA5lJgllMNRBIkJilCrUfnx5wSyPEFjD+86KBQwSnlJtZnpioPyAAKM4rks8sMCKI3IsjRWUdefQl+hqARnfJ8xzkjK0cvOH5rnmD9fKY8PhnpxjHD4kNxGIXMJfPX6Z9wKKZ5mFdf/W2eD9MM+FRY8xA8tu/l/AuRaa/f3/S/EsdLugwa8KgSJfzKLmomuKDnvbTWfOUAdhoFyt9MIdU5IwLv7odeIO1jKXK39YPwIJWvw3gMuTzPidW/6DBkP6X0rqNEoas+RZ1jASqnHtr74Q14y4KxL6Elf+23+kjkdqd0UNkXaRETRN+eXSHH6gs1j6O4hGGV+FDbRnCCYneoJ4UWT3cnzJkmdhVOv/YoBkInJakvVkp3xR9Yf2EhzMXO08JVQxBJdP/pT5MEfdrlao7v9rnrRxOwDxEZfx9hNbuvGIieV1GUDzESDJTHz5CHJzO2CCsght1KUb84KD0sk+dIHUZPxLfa7saSEwTGL+yivnFzkirHG41JAoiEhsPhrWUymoQTNqxG15nbq1mea5acFMUhyUlqaRk+rIEE=', 3);
INSERT INTO wallet_proofs VALUES ('02a1284cbc7a4a3e1a6b1a67e8b63ab7ae50619c97d36ab5c8442340a5d2a1901b', 'http://127.0.0.1:34869', '019a855fe8cac52826a8a068d4d09b93b0f5b15014d53402bc9e197a8d5bf14f6a', 6, 2, 'aes-256-gcm t33b3dnGvW3e02ICRetxLT45P/W1rEex8ttyvAyCbviToRveYQCvYlUYmTCeoa5KtdMgBE1xL1Xc06pFa/qJGDyLdjv3qxtB0zBUeVyRzSbGQeUaGkSHerqwG8dc3O1OQcILIzeeuiK5vWZp6WDXUTQIHE5vJsLLX6/BUIiMhjinqKy43tk3kjDI3hrLgSirGroTcp9aN1JKeLILZgCm1CKpCsDqV8PeIXvKdho3AYg1o7mLOmVqFvDI9rj5ic+mqbTprcRKxxw/mY85zpHjERfwzQm2YNysAOjgq8n4PX21jWAAGTE7XUIPu7UHEE41lhKCUPqNl/XI6fgZXyoznrdgfCrEVMTY+xuXLO5nL40bHdRqdosLoTwxm5T5qPtUS1WUH3Smcvx0W7Nd8/YSyKGTuPro85udjlWWVmQQFAqXIV39u6BKLnVMfdPC43rWezcDW5r9cYL8cN7WfrhjDL7Dq89jNkcq8Ou9AIdGCYXbmroEkMh/BkXFCaWNT88Vek9p8OxG4i5iyVv3p7jni81G5R2roQF8rZ0DauSBoPKaeswlcqBby0sReNn1Va/trrf1XUtBpEj715JCDgbAiuD042Y7ILTwN4GUsPa9uhHlDWZTraXbiBhTmZ5Q5VB8K77zyz4=', NULL);
CREATE TABLE wallet_transfers (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  mint TEXT NOT NULL,
  sats INTEGER NOT NULL,
  fee_sats INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL,
  fingerprint TEXT UNIQUE,
  offer_id TEXT,
  terms TEXT NOT NULL,
  sealed TEXT,
  attempt TEXT,
  reason TEXT
) STRICT;
INSERT INTO wallet_transfers VALUES (1, 'payment', 'done', 'http://127.0.0.1:34869', 100, 0, 1798373655568, 'payment 177e96c84a7514b045a887002ea936625f1ba01d611711a8c27368a21202a1f2', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', '{"payer":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","sentAt":1798373549,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (2, 'payment', 'done', 'http://127.0.0.1:34869', 100, 0, 1798373662052, 'payment 0dcfbc2a600e0b179a562ba96cb89029255780dcf12992ee9232eec0385064ca', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', '{"payer":"0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c","sentAt":1798373588,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (3, 'send', 'unclaimed', 'http://127.0.0.1:34869', 30, 0, 1798373662527, NULL, NULL, '{}', NULL, NULL, NULL);
CREATE TABLE wallet_credits (
  id INTEGER PRIMARY KEY,
  offer_id TEXT NOT NULL UNIQUE,
  transfer_id INTEGER NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  mint TEXT NOT NULL,
  price_sats INTEGER NOT NULL,
  mint_fee_sats INTEGER NOT NULL,
  platform_fee_sats INTEGER NOT NULL
) STRICT;
INSERT INTO wallet_credits VALUES (1, '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1, 1798373656817, 'http://127.0.0.1:34869', 100, 0, 0);
INSERT INTO wallet_credits VALUES (2, '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 2, 1798373662511, 'http://127.0.0.1:34869', 100, 0, 0);
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY,
  -- A mission's id, or a probe's marker.
  job_id TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  model TEXT,
  -- 'open' while under way, then 'counted' by the proxy, 'estimated' from sizes, or 'reported' by the agent.
  basis TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  -- What the operator pays for it. Null is unknown.
  cost_usd REAL
) STRICT;
INSERT INTO model_calls VALUES (1, 'maxplayer-probe-1798373644043-127853737058', 'custom', 1798373646017, NULL, 'reported', 35, 36, 0, 0, NULL);
INSERT INTO model_calls VALUES (2, 'msn_11ed92052f05', 'custom', 1798373651323, NULL, 'reported', 208, 192, 0, 0, NULL);
INSERT INTO model_calls VALUES (3, 'msn_7edc33ea8178', 'custom', 1798373659616, NULL, 'reported', 302, 192, 0, 0, NULL);
CREATE TABLE job_costs (
  job_id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL,
  last_at INTEGER NOT NULL,
  -- The model that did most of the work.
  model TEXT,
  calls INTEGER NOT NULL,
  unpriced_calls INTEGER NOT NULL,
  estimated_calls INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  known_usd REAL NOT NULL
) STRICT;
INSERT INTO job_costs VALUES ('maxplayer-probe-1798373644043-127853737058', 'custom', 1798373646017, NULL, 1, 1, 0, 71, 0.0);
INSERT INTO job_costs VALUES ('msn_11ed92052f05', 'custom', 1798373651323, NULL, 1, 1, 0, 400, 0.0);
INSERT INTO job_costs VALUES ('msn_7edc33ea8178', 'custom', 1798373659616, NULL, 1, 1, 0, 494, 0.0);
CREATE TABLE claim_estimates (
  offer_id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  task_bytes INTEGER NOT NULL,
  repository TEXT,
  -- The rate at the claim, and then at the payment.
  usd_per_btc REAL,
  outlook TEXT
) STRICT;
INSERT INTO claim_estimates VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 'new', 92, NULL, NULL, NULL);
INSERT INTO claim_estimates VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 'new', 92, NULL, NULL, NULL);
CREATE TABLE exchange_rates (day TEXT PRIMARY KEY, usd_per_btc REAL NOT NULL) STRICT;
CREATE TABLE subscription_days (
  day TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  usd REAL NOT NULL,
  PRIMARY KEY (day, agent_id)
) STRICT;
CREATE TABLE winning_claims (offer_id TEXT PRIMARY KEY, created_at INTEGER) STRICT;
CREATE TABLE turns (
  -- What its payment names, and so the wallet's offer_id: the offer's id, or later the follow-up's.
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  -- A turn that failed frees its number.
  number INTEGER NOT NULL DEFAULT 1,
  buyer TEXT NOT NULL,
  amount INTEGER NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  agent_id TEXT NOT NULL,
  creq TEXT,
  mints TEXT NOT NULL,
  destination_url TEXT NOT NULL,
  destination_ref TEXT NOT NULL,
  destination_branch TEXT NOT NULL,
  -- When the seat claimed the offer, or took up the follow-up.
  claimed_at INTEGER NOT NULL,
  award_id TEXT,
  mission_id TEXT,
  provisioned INTEGER NOT NULL DEFAULT 0,
  -- What was delivered, as JSON. Format 1 did not keep it.
  result TEXT,
  delivered_at INTEGER,
  paid_at INTEGER,
  written_off_at INTEGER
) STRICT;
INSERT INTO turns VALUES ('08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', '08aa2b1ea2a0a2fb720782f73152a156768662a5370814cb4de34e5a205be271', 1, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEAwOGFhMmIxZWEyYTBhMmZiNzIwNzgyZjczMTUyYTE1Njc2ODY2MmE1MzcwODE0Y2I0ZGUzNGU1YTIwNWJlMjcxYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM0ODY5YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3k1dWQ3eHlzdjhwZm1yeXNtZnp5Z2N2ejllNWxsdWh3cDg1ZGpmNmFucTJmMDNwM3hmZXN3MHhkOXlhZ4GCYW5iMTc=', '["http://127.0.0.1:34869"]', 'http://127.0.0.1:34869/git/4a71be3120c3853b1921b48888c3045cd3ffe5dc13d1b24ebb30292f886264e6/m4a71be3120c3853b.git', 'refs/heads/maxplayer/08aa2b1e', 'maxplayer/08aa2b1e', 1798373648893, '8f17ad77f0a510a5ec907b04481a95cb60c596d552fb98f04a5ddce36a465e77', 'msn_11ed92052f05', 0, '{"commit":"3664822f3cd9680cbe6f8c1d6e9908c14273cf41"}', 1798373652446, 1798373656817, NULL);
INSERT INTO turns VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', '6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1, '0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEA2MzgyZmJmNTIxMGEzYjFkYjM1ZGY2ODMzZTBkYmMyNmJhZjkzNDc3MjYwZjJmMzMzZmRjNzhkYjcyOWE0MjMyYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM0ODY5YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3k1dWQ3eHlzdjhwZm1yeXNtZnp5Z2N2ejllNWxsdWh3cDg1ZGpmNmFucTJmMDNwM3hmZXN3MHhkOXlhZ4GCYW5iMTc=', '["http://127.0.0.1:34869"]', 'http://127.0.0.1:34869/git/0a29e03eeda3739e3fd6b594fed2996ce1f933439496b174a402957cfb72e84c/b311af02cc6e73aaffb4d3d05db7bfdb65993ea3d7c236c11aab5b718a0e23f0', 'refs/heads/delivery/6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 'refs/heads/delivery/6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373657309, '7dea6d095ebfb72a04b1eb51e58e0f0791b8a4f407aef49f3805efb9321311f5', 'msn_7edc33ea8178', 1, '{"commit":"230131ea5ff0c96615670b7175c4ed2e161cbbef"}', 1798373660544, 1798373662512, NULL);
CREATE TABLE sessions (
  offer_id TEXT PRIMARY KEY,
  -- When its latest turn began or ended.
  active_at INTEGER NOT NULL,
  -- Why it takes no further turn, as JSON.
  ended TEXT,
  expiry_notes INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO sessions VALUES ('6382fbf5210a3b1db35df6833e0dbc26baf93477260f2f333fdc78db729a4232', 1798373660544, NULL, 0);
CREATE TABLE follow_ups (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- 'waiting', then 'taken' (it has a turn), 'refused' (the buyer was told) or 'dropped'.
  state TEXT NOT NULL,
  reason TEXT,
  -- The envelope that holds a private message, until it has arrived.
  awaited_content TEXT,
  body TEXT NOT NULL
) STRICT;
CREATE TABLE swarm_events (
  author TEXT NOT NULL,
  kind INTEGER NOT NULL,
  d TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  event TEXT NOT NULL,
  -- 0 for a membership that the relay has yet to confirm.
  on_relay INTEGER NOT NULL,
  PRIMARY KEY (author, kind, d)
) STRICT;
CREATE TABLE swarm_tasks (offer_id TEXT PRIMARY KEY, swarm TEXT NOT NULL) STRICT;
CREATE TABLE repairs (
  offer_id TEXT PRIMARY KEY,
  held_result_id TEXT NOT NULL,
  mission_id TEXT NOT NULL,
  -- 'running', then 'sent' or 'dropped'.
  state TEXT NOT NULL
) STRICT;
CREATE INDEX offers_by_verdict ON offers (verdict, seq);
CREATE INDEX offers_by_time ON offers (created_at, amount, lane);
CREATE INDEX offers_by_content ON offers (awaited_content) WHERE awaited_content IS NOT NULL;
CREATE INDEX offer_events_by_offer ON offer_events (offer_id, kind);
CREATE INDEX offer_events_by_time ON offer_events (created_at);
CREATE INDEX timeline_by_offer ON timeline (offer_id);
CREATE INDEX opened_wraps_by_time ON opened_wraps (created_at);
CREATE INDEX early_envelopes_by_content ON early_envelopes (content);
CREATE INDEX violations_by_clause ON violations (clause, seen_at);
CREATE INDEX missions_in_order ON missions (on_top DESC, updated_at DESC, id);
CREATE INDEX missions_by_phase ON missions (phase, kind);
CREATE INDEX missions_on_disk ON missions (updated_at, disk_bytes) WHERE disk_bytes IS NOT NULL;
CREATE INDEX wallet_transfers_by_state ON wallet_transfers (state);
CREATE INDEX wallet_credits_by_time ON wallet_credits (at);
CREATE INDEX wallet_transfers_by_offer ON wallet_transfers (offer_id);
CREATE INDEX model_calls_by_job ON model_calls (job_id);
CREATE INDEX model_calls_open ON model_calls (basis) WHERE basis = 'open';
CREATE INDEX model_calls_unpriced ON model_calls (agent_id, model) WHERE cost_usd IS NULL;
CREATE INDEX model_calls_by_time ON model_calls (at);
CREATE INDEX job_costs_by_time ON job_costs (last_at);
CREATE INDEX turns_by_offer ON turns (offer_id, number);
CREATE UNIQUE INDEX turns_by_branch ON turns (destination_ref, destination_url) WHERE number = 1;
CREATE INDEX turns_by_state ON turns (state);
CREATE INDEX turns_by_buyer ON turns (buyer, state, amount);
CREATE INDEX turns_by_claim ON turns (claimed_at);
CREATE INDEX turns_by_mission ON turns (mission_id);
CREATE INDEX turns_by_delivery ON turns (delivered_at);
CREATE INDEX turns_by_payment ON turns (paid_at);
CREATE INDEX sessions_open ON sessions (active_at) WHERE ended IS NULL;
CREATE INDEX follow_ups_by_offer ON follow_ups (offer_id, created_at);
CREATE INDEX follow_ups_waiting ON follow_ups (created_at) WHERE state = 'waiting';
CREATE INDEX missions_by_offer ON missions (offer_id);
CREATE INDEX swarm_tasks_by_swarm ON swarm_tasks (swarm);
CREATE INDEX repairs_running ON repairs (state) WHERE state = 'running';
CREATE VIEW trades AS SELECT offer_id, buyer, amount, state, reason, agent_id, creq, mints, destination_url,
  destination_ref, destination_branch, claimed_at, award_id, mission_id, provisioned, delivered_at,
  paid_at, written_off_at FROM turns WHERE number = 1;
