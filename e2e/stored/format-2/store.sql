PRAGMA user_version = 2;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO facts VALUES ('pubkey', '"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"');
INSERT INTO facts VALUES ('heartbeat-date', '1798519750');
INSERT INTO facts VALUES ('cursor:decisions', '1798519750');
INSERT INTO facts VALUES ('cursor:pool-decisions', '1798519750');
INSERT INTO facts VALUES ('cursor:wraps', '1798519750');
INSERT INTO facts VALUES ('cursor:offers', '1798519750');
INSERT INTO facts VALUES ('cursor:pool', '1798519750');
INSERT INTO facts VALUES ('cursor:verdicts', '1798519750');
INSERT INTO facts VALUES ('forgotten-until', '1797742152');
INSERT INTO facts VALUES ('model_tokens', '{"day":"Tue Dec 29 2026","tokens":964,"jobs":[["maxplayer-probe-1798519746282-55274111045",70],["msn_d56abe9a71d4",400],["msn_1a74c2b68d12",494]]}');
INSERT INTO facts VALUES ('name-on-relay', '"maxplayer-seller-2383a711"');
INSERT INTO facts VALUES ('wallet.fee_owed_sats', '0');
INSERT INTO facts VALUES ('model_key:claude', '"aes-256-gcm ahuurV0szUfyguHLite0cjzo47JVH2dSqPw0tMzubbDzHeZ/6t9DWgfLgv3h"');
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
INSERT INTO offers VALUES (1, '8f0127e54ad05c8da49a8e0e25791a9d9345648cd0c8012f1baa17e250e1409b', '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 'v1', 'Too cheap.', 1, 1, 1798519750, 1798523350000, NULL, NULL, 'skipped', '{"code":"below_rate","sentence":"It pays 1 sat, below the rate of 100 sats."}', '["below_rate"]', '{"id":"8f0127e54ad05c8da49a8e0e25791a9d9345648cd0c8012f1baa17e250e1409b","event":{"id":"8f0127e54ad05c8da49a8e0e25791a9d9345648cd0c8012f1baa17e250e1409b","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519750,"kind":3401,"tags":[["i","Too cheap."],["output","text/plain"],["amount","1","sat"],["param","deadline","1798523350"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["t","maxplayer"],["v","1"]],"content":"","sig":"742d4ef342b113d52169b142911345f288071d310c6a47244cfc41f7aca664f81650c4250c80ae766ceacc4345cb50e0804f9fe9a26748a91d1b67f98ddeb98c"},"lane":"v1","buyer":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","target":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","amount":1,"free":false,"deadline":1798523350,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Too cheap.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (2, 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 'v1', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798519750, 1798523350000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","event":{"id":"d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519750,"kind":3401,"tags":[["i","Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests."],["output","text/plain"],["amount","100","sat"],["param","deadline","1798523350"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["t","maxplayer"],["v","1"]],"content":"","sig":"b0d30af08ec262001d3d1acbdae25f1748d9bed13be1f69f4cc0dec298b0d1bfd76d62e2c01d69c20e90b703d573b68a8b45720f2cb910e70e7af8c88b99ad27"},"lane":"v1","buyer":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","target":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","amount":100,"free":false,"deadline":1798523350,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (3, '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 'v2-private-targeted', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798519754, 1798523354000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","event":{"id":"158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519754,"kind":3401,"tags":[["content-id","1359ccdbb656cfa45c24e7b40dff03b0ac6a5c69fe4cada38af866a89aa63ec3"],["content-commitment","2ed7272bb55f840e619835d54730008acbc70e1fdcf093bdc576aa4e2831bb56"],["visibility","private"],["discovery","targeted"],["output","text"],["amount","100","sat"],["param","deadline","1798523354"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["t","maxplayer"],["v","2"],["job","e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"]],"content":"","sig":"2e3ce2527cac4a36042babcd7959792841699334345d1ba6c74cb764d0df9df705c7aa8a7393a56bc8f134a2c422602afc235814f1e209b53e94fd20cca43fdc"},"lane":"v2-private-targeted","buyer":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","jobTag":"e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb","target":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","amount":100,"free":false,"deadline":1798523354,"output":"text","acceptsInline":false,"isContribution":false,"content":{"id":"1359ccdbb656cfa45c24e7b40dff03b0ac6a5c69fe4cada38af866a89aa63ec3","commitment":"2ed7272bb55f840e619835d54730008acbc70e1fdcf093bdc576aa4e2831bb56"},"envelopeBytes":1095,"envelope":"{\"schema\":\"maxplayer.content-envelope.v2\",\"nonce\":\"93351d46634a3940a745693af272804a2576f0165a3e537299e4c34d69d54fce\",\"body_b64\":\"eyJzY2hlbWEiOiJtYXhwbGF5ZXIuY29udGVudC52MiIsImpvYl9pZCI6ImUyNWM1MDA1ZDJiZTQ4Y2QxYjQwODg5YzU3MTFlOTFhY2I1NTY1NDI1ZDE2NDY2ZDRmNTU2ZTBlMTQ5MzY4ZWIiLCJvZmZlcl9pZCI6bnVsbCwiYXdhcmRfaWQiOm51bGwsIm1lc3NhZ2VfaWQiOiIxMzU5Y2NkYmI2NTZjZmE0NWMyNGU3YjQwZGZmMDNiMGFjNmE1YzY5ZmU0Y2FkYTM4YWY4NjZhODlhYTYzZWMzIiwidHlwZSI6InRhc2siLCJyZXZpc2lvbiI6MCwic3VwZXJzZWRlcyI6bnVsbCwiYXV0aG9yIjoiNWY3MTI2NDljYWY2Yjg2MDM2ZDAxNzk5MGI3MTNiZWM1NmU3ZThkZjEyNGI5ZDY1YWM1MzY3MGUwNDdkNDFhNSIsInJlY2lwaWVudHMiOlsiMjM4M2E3MTE4MjFhMTY5ZWIwYjEyMzhjMzE4NWVlMmY1YjcxMDAzYjE1NGI2YzEyYjA2ZDhiOTViOWRhZjhiZCIsIjRiMGYyZGViYTdmZjgyMmQxZWUxODY4ZWM5YzVmYjU3NDQ5NTVlMzMxOWQzNWRhNDIyNzVmMzA2MTIxNzk3Y2IiLCI1ZjcxMjY0OWNhZjZiODYwMzZkMDE3OTkwYjcxM2JlYzU2ZTdlOGRmMTI0YjlkNjVhYzUzNjcwZTA0N2Q0MWE1Il0sInRleHQiOiJXcml0ZSBhIHNsdWdpZnkodGV4dCkgZnVuY3Rpb24gaW4gSmF2YVNjcmlwdCB0aGF0IHR1cm5zIGEgdGl0bGUgaW50byBhIFVSTCBzbHVnLCB3aXRoIHRlc3RzLiIsInJlcXVlc3RlZF9vdXRwdXQiOiJ0ZXh0L3BsYWluIiwiZGlzcGF0Y2giOnt9LCJhdHRhY2htZW50cyI6W119\"}","brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
CREATE TABLE offer_events (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  kind INTEGER NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
INSERT INTO offer_events VALUES ('3e305c30c45cf69547303854da946d91bbc77a7fd87758232c9291e25e54e466', '8f0127e54ad05c8da49a8e0e25791a9d9345648cd0c8012f1baa17e250e1409b', 3404, '2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd', 1798519751, '{"kind":3404,"created_at":1798519751,"tags":[["status","refusal"],["e","8f0127e54ad05c8da49a8e0e25791a9d9345648cd0c8012f1baa17e250e1409b","","root"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["reason_code","below_rate"],["t","maxplayer"],["v","1"]],"content":"It pays 1 sat, below the rate of 100 sats.","pubkey":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","id":"3e305c30c45cf69547303854da946d91bbc77a7fd87758232c9291e25e54e466","sig":"0516abc687ee60dda33a5924be1ee5538d5e47b3fd5185df513ec649d1d2271844d57d6c5482528faaa6f82c0aeb01e407f240c8f178b2433bd06639a0ad066b"}');
INSERT INTO offer_events VALUES ('5064d88c707428bd08830f8da1779149a961247c633bc350d33e6e356c685a33', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 3402, '2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd', 1798519751, '{"kind":3402,"created_at":1798519751,"tags":[["status","processing"],["e","d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","","root"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["creq","creqAp2FpeEBkNDZiNDI5MTE0NjlmN2Y5ZGE3ZTRkNmEwYjEwMDVlODc3NTllZjYwYmJmNjE5MmE3YWFlNzI0Njg2ODY2YmJhYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjMyODI1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3o4cWE4enhwcDU5NTdremNqOHJwM3NoaHo3a20zcXFhMzJqbXZ6MmN4bXp1NGg4ZDAzMGdzemNhN2hhZ4GCYW5iMTc="],["capabilities","node","python","rust"],["t","maxplayer"],["v","1"]],"content":"","pubkey":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","id":"5064d88c707428bd08830f8da1779149a961247c633bc350d33e6e356c685a33","sig":"bf11a502c1f4655b575ac589e3d0d17e1fbc56048777ef84643fc1794a9440d6a87e1b2bcab218d2c044f1953bb0773655b8b48dff1f249e74b4391c9ad44ee3"}');
INSERT INTO offer_events VALUES ('69da7bed592bfe825b5c42cae40ae452af46b9c787c3720f49d95660fe295347', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 3405, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 1798519751, '{"id":"69da7bed592bfe825b5c42cae40ae452af46b9c787c3720f49d95660fe295347","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519751,"kind":3405,"tags":[["status","accepted"],["e","d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","","root"],["e","5064d88c707428bd08830f8da1779149a961247c633bc350d33e6e356c685a33"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["t","maxplayer"],["v","1"]],"content":"","sig":"d9bedfcffd0e9ee53e4d0a7d58e5254167df6fa53d2d6c9d158f310f9943e1d5cf8eaee2bb44fffc99df80875c3c672b10980be714128debd871a67b38853bbe"}');
INSERT INTO offer_events VALUES ('896d247d6248431d47f5659996e391ce2988ff2588b172017c7188d68481ab4a', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 3404, '2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd', 1798519752, '{"kind":3404,"created_at":1798519752,"tags":[["status","progress"],["e","d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","","root"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["reason_code","other"],["t","maxplayer"],["v","1"]],"content":"Work has begun.","pubkey":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","id":"896d247d6248431d47f5659996e391ce2988ff2588b172017c7188d68481ab4a","sig":"3883c1e6dba93381bd99576ffe97f6e9191940da0c92b035eb0e1444fa13b3bd418624d02e8eb373928e6cd173cc00b8f163ef39bd2387aaf29d16bbba77c047"}');
INSERT INTO offer_events VALUES ('f7049370fcf11fe6b02360c7bdcd43645e9ff18c9b094f3d9287aa31713831c0', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 3403, '2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd', 1798519753, '{"kind":3403,"created_at":1798519753,"tags":[["e","d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","","root"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["delivery","git"],["output","text/plain"],["amount","100","sat"],["job-hash","0d9fd60b7ba6b0324ba5dfbdda663bb94ec0de3d7f7eca413313abaabc4e94eb"],["sig","seller","80d9d522b8a8cdb8045bd6ee488f5ff86c33242691258e18ce3fa1659fb12ab6d7210258da91b41e6d02d3589ce2f7d441358ca485a413f0c7e69da09c1d7842"],["commit","e16316891c363d2dd8f24571fe9448e5462cb321"],["repo","http://127.0.0.1:32825/git/2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd/m2383a711821a169e.git"],["branch","maxplayer/d46b4291"],["harness","custom"],["usage_transport","side-channel"],["metadata_trust","seller-claimed"],["wall_time","744","ms"],["tokens","400","total"],["tokens","208","input"],["tokens","192","output"],["t","maxplayer"],["v","1"]],"content":"delivery commit e16316891c363d2dd8f24571fe9448e5462cb321","pubkey":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","id":"f7049370fcf11fe6b02360c7bdcd43645e9ff18c9b094f3d9287aa31713831c0","sig":"e71101e5419dcab039846c6e8d9a48457bf27f134cb2a4dab73a55c2aa8decb095033df7878d827312e4fd24b4a8de30b54321822ff3810ec8129e41b9600f39"}');
INSERT INTO offer_events VALUES ('e2210e12a836e27812b5c31976b2558da2e5065f8a197ca8f6a7f2bb0819ec6d', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 3406, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 1798519753, '{"id":"e2210e12a836e27812b5c31976b2558da2e5065f8a197ca8f6a7f2bb0819ec6d","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519753,"kind":3406,"tags":[["status","accepted"],["e","d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","","root"],["e","5064d88c707428bd08830f8da1779149a961247c633bc350d33e6e356c685a33"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["t","maxplayer"],["v","1"]],"content":"","sig":"72dfdfc64cd18d01846239031043cc8af7e6a4cacb0af2fc9dab99416e53b6272fa201bfa24bea793c771709c6fdd6922ede63937cda50ee6e4afd64d15c4308"}');
INSERT INTO offer_events VALUES ('d6fb8b0caf4b1147d746a37243892b4faf4fd3f993de61b401d7abc83db20dc3', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 3400, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 1798519754, '{"id":"d6fb8b0caf4b1147d746a37243892b4faf4fd3f993de61b401d7abc83db20dc3","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519754,"kind":3400,"tags":[["job-hash","0d9fd60b7ba6b0324ba5dfbdda663bb94ec0de3d7f7eca413313abaabc4e94eb"],["amount","100","sat"],["e","d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","","root"],["e","f7049370fcf11fe6b02360c7bdcd43645e9ff18c9b094f3d9287aa31713831c0","","reply"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["mint","http://127.0.0.1:32825"],["sig","seller","80d9d522b8a8cdb8045bd6ee488f5ff86c33242691258e18ce3fa1659fb12ab6d7210258da91b41e6d02d3589ce2f7d441358ca485a413f0c7e69da09c1d7842"],["sig","buyer","232bed6aca361110cb3d96b41fb8e23f60000521ba108d5d31f3866cca6d80f1bc3e638abf9da2a188dcbcc1109a4db9fcd2c34f69e300473257bdc9036678e8"],["creq-hash","68138f0d761678f3630abbc7d5c4e322459f189560ac629dfd24687389be171c"],["delivery_integrity_hash","e16316891c363d2dd8f24571fe9448e5462cb321"],["delivery_kind","fork"],["t","maxplayer"],["v","1"]],"content":"","sig":"6d5f14b0e1ead7766a6fef76eb83f03ee37cb8d23a1a478db3a6cd3221b5e61baceac805833c6e179124d4d834756f4e90493ad6014e66cfe79f08d35de01481"}');
INSERT INTO offer_events VALUES ('08bf4309573d51be3d0295d0d35e2fb69f2a7234f7f66b3c6481e5aba05b665d', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 3402, '2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd', 1798519754, '{"kind":3402,"created_at":1798519754,"tags":[["status","processing"],["e","158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","","root"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["creq","creqAp2FpeEAxNTg4MDNjNjgxYjZjNTBkYTdkNDM1NTk3MDY4NjQ0M2FkZTlhZTJmMTc0ZGZiMDkwM2FhYzYxZTRjMmVjNzdjYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjMyODI1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3o4cWE4enhwcDU5NTdremNqOHJwM3NoaHo3a20zcXFhMzJqbXZ6MmN4bXp1NGg4ZDAzMGdzemNhN2hhZ4GCYW5iMTc="],["session","1"],["capabilities","node","python","rust"],["content-id","b7198e57c4178b116a8c6780877779a4993f251f141741280583b3f1fc6c0576"],["content-commitment","8c9f63ae42f344f3a31fd538c5ad17495755ab272d56004aed4250c7fc20d237"],["t","maxplayer"],["v","2"],["job","e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"]],"content":"","pubkey":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","id":"08bf4309573d51be3d0295d0d35e2fb69f2a7234f7f66b3c6481e5aba05b665d","sig":"7b94ae066886550d478d8c70191a46babb7d8fb39d022b7bfb4a49b4bdbfcd19f7d7f582407931e397dd0bcc84c837c3a5d0ade1a2649fe8edd10ccf3c9cb2f0"}');
INSERT INTO offer_events VALUES ('da05de10d4a928d53fdc9ea3a3f806b360970334a87bfb0398463c1199075b8e', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 3405, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 1798519754, '{"id":"da05de10d4a928d53fdc9ea3a3f806b360970334a87bfb0398463c1199075b8e","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519754,"kind":3405,"tags":[["status","accepted"],["e","158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","","root"],["e","08bf4309573d51be3d0295d0d35e2fb69f2a7234f7f66b3c6481e5aba05b665d"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["t","maxplayer"],["v","2"],["job","e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"]],"content":"","sig":"240aead54c1a031fc3c9fe01fddfab9c970d5b2e727e5dc2c20bf43bff71dbd204d6db6171fe42935a521466a5292b0805d2c151e02eb39d270d257ca4f7a023"}');
INSERT INTO offer_events VALUES ('025bfb157b7e5dc2e48f2217d1e7a36da0defedfe99473ce6a70e025d7c7b96b', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 3404, '2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd', 1798519754, '{"kind":3404,"created_at":1798519754,"tags":[["status","progress"],["e","158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","","root"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["reason_code","other"],["t","maxplayer"],["v","2"],["job","e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"],["award","da05de10d4a928d53fdc9ea3a3f806b360970334a87bfb0398463c1199075b8e"],["content-id","c86893753a1c7363978b9b536776325e08f5627f4298a46bb111ccb6eae97431"],["content-commitment","8396f0084bb26ed45fe42499e98992f83aacfa76444df2ead732b56b485964a4"]],"content":"","pubkey":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","id":"025bfb157b7e5dc2e48f2217d1e7a36da0defedfe99473ce6a70e025d7c7b96b","sig":"d2d3bd85712652a9ec22646a0c1ed5f4c54168791b8cfd30e696e451631ea6cf468375e4e2aa4cb850b1cc15b5b9521dcdf6a5af0909c7cce262922b0322ebb9"}');
INSERT INTO offer_events VALUES ('23ac21c2adefa67a0db647a316e655384197d2665a3c5b39e10bcc22dd270fa5', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 3403, '2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd', 1798519757, '{"kind":3403,"created_at":1798519757,"tags":[["e","158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","","root"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["award","da05de10d4a928d53fdc9ea3a3f806b360970334a87bfb0398463c1199075b8e"],["delivery","git"],["output","text"],["amount","100","sat"],["job-hash","27aa78a1290c4f5ec22e4819ba25f2dfa956d5880b0f9bcc2757a2d4d86eda1b"],["sig","seller","abefde141cd5fc39c28ffcb41a54d58068a50ee3bdf7c280e0c75edc5f6f897cc934e6246c132b706723fd4796e97392a97c411fb1a3da0c1a00965c935a1600"],["commit","8236eafe49f6ba39b0e521697524a440baeccd41"],["repo","http://127.0.0.1:32825/git/5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5/e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"],["branch","refs/heads/delivery/158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c"],["metadata_trust","seller-claimed"],["wall_time","1118","ms"],["tokens","494","total"],["tokens","302","input"],["tokens","192","output"],["t","maxplayer"],["v","2"],["job","e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"]],"content":"","pubkey":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","id":"23ac21c2adefa67a0db647a316e655384197d2665a3c5b39e10bcc22dd270fa5","sig":"5b4fbbe69f478fac7260eb9dd62cdbf4479aaeff6a030972cff56818483dad3e8db8fa91b678d6ca2740b2025640a2b167b51b3b68d91c26076ad497b3eb68b0"}');
INSERT INTO offer_events VALUES ('8489a91ed40db4341cc6b3d2c667a2a32edf2b1b35e554031cc9cb853c6198fa', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 3408, '4b0f2deba7ff822d1ee1868ec9c5fb5744955e3319d35da42275f306121797cb', 1798519758, '{"id":"8489a91ed40db4341cc6b3d2c667a2a32edf2b1b35e554031cc9cb853c6198fa","pubkey":"4b0f2deba7ff822d1ee1868ec9c5fb5744955e3319d35da42275f306121797cb","created_at":1798519758,"kind":3408,"tags":[["t","maxplayer"],["v","1"],["e","158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","","root"],["e","23ac21c2adefa67a0db647a316e655384197d2665a3c5b39e10bcc22dd270fa5","","reply"],["visibility","private"]],"content":"{\"schema\":1,\"subject\":{\"offer\":\"158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c\",\"event\":\"23ac21c2adefa67a0db647a316e655384197d2665a3c5b39e10bcc22dd270fa5\",\"kind\":3403,\"commit\":\"8236eafe49f6ba39b0e521697524a440baeccd41\"},\"input_sha256\":\"67718deefab4336ec1eefa94bfe7606faaebff6f93567359d144a88eb31620da\",\"status\":\"ok\",\"results\":[{\"classifier\":\"execution-safety\",\"version\":\"1\",\"label\":\"safe\",\"probabilities\":{\"safe\":0.99,\"unsafe\":0.01}}],\"error_code\":null}","sig":"5a815303f8d2e191147b1410c22b41053d29318c9c32e618aa734979d7fd13f6c88ab29ea95d0eafa07de853125cba2dbcf64d3707c0518c13023c5d27985a5b"}');
INSERT INTO offer_events VALUES ('d299fdbb8b3999d3b3645b8c0f991eed13b93e980688d1156c4d78e1e1a96532', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 3406, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 1798519758, '{"id":"d299fdbb8b3999d3b3645b8c0f991eed13b93e980688d1156c4d78e1e1a96532","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519758,"kind":3406,"tags":[["status","accepted"],["e","158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","","root"],["e","08bf4309573d51be3d0295d0d35e2fb69f2a7234f7f66b3c6481e5aba05b665d"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["t","maxplayer"],["v","2"],["job","e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"]],"content":"","sig":"ce5dcc2bcfb925d6fc24c299995f1e3d4a2056eb7a09b731dd12228412daa45809a142d998399a5e4d52d0e8a3b6a4fd03b621eb930c2225495eed899cc466ec"}');
INSERT INTO offer_events VALUES ('2e4a71dfc60dd952a77e08d82b2c7beaf93a53507c08cb33036ba2102adae58d', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 3400, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 1798519758, '{"id":"2e4a71dfc60dd952a77e08d82b2c7beaf93a53507c08cb33036ba2102adae58d","pubkey":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","created_at":1798519758,"kind":3400,"tags":[["job-hash","27aa78a1290c4f5ec22e4819ba25f2dfa956d5880b0f9bcc2757a2d4d86eda1b"],["amount","100","sat"],["e","158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","","root"],["e","23ac21c2adefa67a0db647a316e655384197d2665a3c5b39e10bcc22dd270fa5","","reply"],["p","5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"],["p","2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd"],["mint","http://127.0.0.1:32825"],["sig","seller","abefde141cd5fc39c28ffcb41a54d58068a50ee3bdf7c280e0c75edc5f6f897cc934e6246c132b706723fd4796e97392a97c411fb1a3da0c1a00965c935a1600"],["sig","buyer","c922b62b02bf201965e52a0e2fd6242bd4183adca15f150c86706ff86d4e58b67cca733cb1c272c90f240b7de70fc50d1ac33f6aab589956b272cfc41ca643ed"],["creq-hash","10c4375dd258c031a95c0f40b52f5797a33f6295f677ad7e1e7e75d1615fcf21"],["delivery_integrity_hash","8236eafe49f6ba39b0e521697524a440baeccd41"],["delivery_kind","fork"],["t","maxplayer"],["v","2"],["job","e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb"]],"content":"","sig":"da98492db77e37aaab2d5596d76d5ef2035d82df29b2580cd3f7b270aa6d7bca4077933a59519ac5b76244c75c86b363d566e76cfcd1fb7edd6c6855d5e569c9"}');
CREATE TABLE timeline (offer_id TEXT NOT NULL, at INTEGER NOT NULL, sentence TEXT NOT NULL) STRICT;
INSERT INTO timeline VALUES ('8f0127e54ad05c8da49a8e0e25791a9d9345648cd0c8012f1baa17e250e1409b', 1798519751862, 'It pays 1 sat, below the rate of 100 sats.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519751938, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('8f0127e54ad05c8da49a8e0e25791a9d9345648cd0c8012f1baa17e250e1409b', 1798519752027, 'Our refusal was confirmed by the relay.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519752043, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519752056, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519752152, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519753402, 'Delivered as commit e16316891c36.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519753444, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519754094, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519754183, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1798519754400, 'Paid 100 sats.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519754734, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519754977, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519754983, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519755271, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519757443, 'Delivered as commit 8236eafe49f6.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519757550, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519758820, 'The reviewer found the delivery safe.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519758822, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519758900, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519759267, 'Paid 100 sats.');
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
INSERT INTO opened_wraps VALUES ('2ae702c29492e8f68bd966f020a8c9127d9c413f28638ab9e413166687693dd0', 1798519606);
INSERT INTO opened_wraps VALUES ('9f3a51616cf2a11730546345135cd502c17dd680253a7a6586972bf7ea461a5b', 1798519618);
INSERT INTO opened_wraps VALUES ('3e8e54a01d316496cfc756be1f856407ad957e19f95a9193e62a085788cf5676', 1798519625);
INSERT INTO opened_wraps VALUES ('99bdf37ce581521681f71d0067b4fb84b11c42786da2edf6c49d739fb4b7fb08', 1798519635);
INSERT INTO opened_wraps VALUES ('0c195c6ff8ef48aa779e49a2fc295f457d00a838043bd52f34c971b5f977416a', 1798519664);
INSERT INTO opened_wraps VALUES ('152d11eacbe0beb6069ead68b48a0c7af9f9b94fb77e88cf78d9c5161e5d0214', 1798519687);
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
INSERT INTO missions VALUES ('msn_d56abe9a71d4', 'market', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 'merge_wait', 0, 1798519753395, 81921, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":false,"deadline":1798523350000,"hasCheckout":false,"usage":{"wallTimeMs":744,"inputTokens":208,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"e16316891c363d2dd8f24571fe9448e5462cb321","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798519753088,"endedAt":1798519753120,"artifactHash":"sha256:e8a1c675a2b747147f288e9499919a78363a81bde215317ac375c6501cf7dd64","excerpt":"Verification of commit e16316891c363d2dd8f24571fe9448e5462cb321\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 0d9fd60b7ba6b0324ba5dfbdda663bb94ec0de3d7f7eca413313abaabc4e94eb.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"e16316891c363d2dd8f24571fe9448e5462cb321","usage":{"wallTimeMs":744,"inputTokens":208,"outputTokens":192},"reviewRisks":[]},"endedAt":1798519753395}', '{"offerId":"d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba","buyer":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","offerDeadline":1798523350000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"0d9fd60b7ba6b0324ba5dfbdda663bb94ec0de3d7f7eca413313abaabc4e94eb","seller":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","agentId":"custom","awardedAt":1798519752,"deadline":1798523350000,"sources":{"scope":"public"},"destination":{"url":"http://127.0.0.1:32825/git/2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd/m2383a711821a169e.git","ref":"refs/heads/maxplayer/d46b4291","branch":"maxplayer/d46b4291"},"confidential":false,"allowInline":false,"reviewed":false,"wantsAnswer":false,"wantsBinary":false,"checksOptional":false}', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba');
INSERT INTO missions VALUES ('msn_1a74c2b68d12', 'market', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 'merge_wait', 0, 1798519757426, 0, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":true,"deadline":1798523354000,"hasCheckout":false,"usage":{"wallTimeMs":1118,"inputTokens":302,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"8236eafe49f6ba39b0e521697524a440baeccd41","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798519756777,"endedAt":1798519756832,"artifactHash":"sha256:e140aff49a84dd44d9aacfce0dafe77ce416ca55e188e98979ee91ea2b591e14","excerpt":"Verification of commit 8236eafe49f6ba39b0e521697524a440baeccd41\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 27aa78a1290c4f5ec22e4819ba25f2dfa956d5880b0f9bcc2757a2d4d86eda1b.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"8236eafe49f6ba39b0e521697524a440baeccd41","usage":{"wallTimeMs":1118,"inputTokens":302,"outputTokens":192},"reviewRisks":[]},"endedAt":1798519757426}', '{"offerId":"158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","buyer":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","offerDeadline":1798523354000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"27aa78a1290c4f5ec22e4819ba25f2dfa956d5880b0f9bcc2757a2d4d86eda1b","seller":"2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd","agentId":"custom","awardedAt":1798519754,"deadline":1798523354000,"sources":{"scope":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5"},"destination":{"url":"http://127.0.0.1:32825/git/5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5/e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb","ref":"refs/heads/delivery/158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c","branch":"refs/heads/delivery/158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c"},"confidential":true,"allowInline":false,"reviewed":true,"wantsAnswer":false,"wantsBinary":false,"checksOptional":false,"session":{"agentDeadline":1798523054000,"mayAsk":true}}', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c');
CREATE TABLE letters (
  mission_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  digest TEXT NOT NULL,
  line TEXT NOT NULL,
  PRIMARY KEY (mission_id, seq)
) STRICT;
INSERT INTO letters VALUES ('msn_d56abe9a71d4', 1, '2b5ff225c8522bf808214826d083e0093c0ec1817bc0cb92e03aa6d88348241c', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-29T04:49:12.067Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_d56abe9a71d4","mission_seq":1,"block_id":"sb_ca9aa9187e83","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"judging","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-29T04:49:12.067Z","updated_at":"2026-12-29T04:49:12.067Z"}}');
INSERT INTO letters VALUES ('msn_d56abe9a71d4', 2, 'e19386ce3016c3e5d2c3eb2670a86d73d7ee2259745a725139d35f2c8954ebe7', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-29T04:49:12.201Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_d56abe9a71d4","mission_seq":2,"prev_letter_id":"2b5ff225c852","block_id":"sb_ca9aa9187e83","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"executing","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-29T04:49:12.067Z","updated_at":"2026-12-29T04:49:12.201Z"}}');
INSERT INTO letters VALUES ('msn_d56abe9a71d4', 3, '0dca985506baf99837103e2eea2b2823423acab484a27377be6eeb2bd05b91ce', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-29T04:49:13.133Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_d56abe9a71d4","mission_seq":3,"prev_letter_id":"e19386ce3016","block_id":"sb_ca9aa9187e83","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"gate","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":400,"started_at":"2026-12-29T04:49:12.067Z","updated_at":"2026-12-29T04:49:13.133Z"}}');
INSERT INTO letters VALUES ('msn_d56abe9a71d4', 4, '0c4bf4c8d5d627aa6677551dc7805417b2d7dc52a40634adb7cfd183713d38e7', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-29T04:49:13.395Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_d56abe9a71d4","mission_seq":4,"prev_letter_id":"0dca985506ba","block_id":"sb_ca9aa9187e83","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:e8a1c675a2b747147f288e9499919a78363a81bde215317ac375c6501cf7dd64"},"receipt_candidate":{"block_id":"sb_ca9aa9187e83","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-29T04:49:13.088Z","ended_at":"2026-12-29T04:49:13.120Z","artifact_hash":"sha256:e8a1c675a2b747147f288e9499919a78363a81bde215317ac375c6501cf7dd64","stdout_excerpt":"Verification of commit e16316891c363d2dd8f24571fe9448e5462cb321\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 0d9fd60b7ba6b0324ba5dfbdda663bb94ec0de3d7f7eca413313abaabc4e94eb.\nok attestation: No checks are declared, and none is present.","evidence_refs":["gate://msn_d56abe9a71d4","result:e16316891c363d2dd8f24571fe9448e5462cb321"]}},"packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":400,"started_at":"2026-12-29T04:49:12.067Z","updated_at":"2026-12-29T04:49:13.395Z"}}');
INSERT INTO letters VALUES ('msn_1a74c2b68d12', 1, '17679848ce9c8c4e592e169884225a89374f51c56b2d81b8071f9c5467696d4f', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-29T04:49:14.985Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1a74c2b68d12","mission_seq":1,"block_id":"sb_1e428375db97","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"judging","tokens_total":0,"started_at":"2026-12-29T04:49:14.985Z","updated_at":"2026-12-29T04:49:14.985Z"}}');
INSERT INTO letters VALUES ('msn_1a74c2b68d12', 2, '9296766ea7c8d3353a83cd157a2776fad588bf77a705aa696738fcafc15ce07b', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-29T04:49:15.250Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1a74c2b68d12","mission_seq":2,"prev_letter_id":"17679848ce9c","block_id":"sb_1e428375db97","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"executing","tokens_total":0,"started_at":"2026-12-29T04:49:14.985Z","updated_at":"2026-12-29T04:49:15.250Z"}}');
INSERT INTO letters VALUES ('msn_1a74c2b68d12', 3, '042c3dd519ee8e13b78a98475edcf2afaad825ac1b34366d0e505db57a20a100', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-29T04:49:16.835Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1a74c2b68d12","mission_seq":3,"prev_letter_id":"9296766ea7c8","block_id":"sb_1e428375db97","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"gate","tokens_total":494,"started_at":"2026-12-29T04:49:14.985Z","updated_at":"2026-12-29T04:49:16.835Z"}}');
INSERT INTO letters VALUES ('msn_1a74c2b68d12', 4, '6205bb5b76d4a546a8ef9d43e0868484bc5d753f38288bebc6ab9cd1ea98c38d', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-29T04:49:17.426Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1a74c2b68d12","mission_seq":4,"prev_letter_id":"042c3dd519ee","block_id":"sb_1e428375db97","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:e140aff49a84dd44d9aacfce0dafe77ce416ca55e188e98979ee91ea2b591e14"},"receipt_candidate":{"block_id":"sb_1e428375db97","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-29T04:49:16.777Z","ended_at":"2026-12-29T04:49:16.832Z","artifact_hash":"sha256:e140aff49a84dd44d9aacfce0dafe77ce416ca55e188e98979ee91ea2b591e14","evidence_refs":["gate://msn_1a74c2b68d12","result:8236eafe49f6ba39b0e521697524a440baeccd41"]}},"tokens_total":494,"started_at":"2026-12-29T04:49:14.985Z","updated_at":"2026-12-29T04:49:17.426Z"}}');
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
INSERT INTO wallet_mints VALUES ('http://127.0.0.1:32825', 1, 200, NULL);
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
INSERT INTO wallet_keysets VALUES ('http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 1, 0, NULL, '{"1":"021c409c3a98acc97f102b1f7d4e356fccf69cee1b8d8e2b4d456df4a030d65d1d","2":"025c4cc27ea2a73813242d898f5aab03968a3781f1111e77e5cf5467095ebb5fe6","4":"02d91179c72f6646274c8bbc8280250fcf97a7d788a895a14e6eb8da5487308e98","8":"03e725571d63c728f22b9ae7a12c47d6597e20b59ad7edd090627581e1c5f871aa","16":"023ea57446512b759c35bd219c9cdab08bd952998c7822f551927586b89e720d9f","32":"02e0ff0919d9f10f19957cdf5d40242a1e1584c7b8c93609eaaf15d3aad0f804e8","64":"034adddcfa91a62ea391dd33b2ec73fc70c3e508988d9247536ca41924c6b53c93","128":"03892ba269bfdbd25ea78bed08a21e8d546068dc9db0d5f84a8eecf05502a732da","256":"021ff5f2853922531c584a24d973418b4e732679ebe97b2433e65a607b1c150b8b","512":"03eab854088783c960642ae9e613d527529f8b4a2877b59d5bd737aaa1aed4a13e","1024":"03f6871c0d25994cd13a8f7523067a2f16880d839047303e16e83ac55a8299cb9d","2048":"021e07f6c9afab0af52df5d99632e654e57ca8715d9515b8b7903576e98474f77f","4096":"02d1548d13ec088cd9eabf85ada3088ebc6b52590300e83289b2efe4014c177acc","8192":"023b81f3bbdc73f55191bb4f987f0149404156d2bc17738e3af533008d17218cb1","16384":"025268e3a17cf390b0789e6cfd5df3416979f97bfae80f0d56d7b15f488f7ab354","32768":"037601d30316a32b04b30db13178d50e11c9284f5f40d7c8927f40252bcb4933bc","65536":"0219101f0705ab632dbe7354a1a19dc2c6f4582926230e3eeb77158f9fe5d7375b","131072":"03f476bb0010529c50c7fda7c76be9cc37e29dda5d67c8663a2b278734d2bc9d92","262144":"0302ef13fbcda7d16b0279e6d4803f73b471620acb0e3699c0eb7620070ce87924","524288":"036eb58107ae48126435dba9c07252989cc57feb7bb901c28511b11f51def22d39","1048576":"034f0e21ff26cefa8d1780b2a0611fc489d9d50c2b39b4ae7feb53a01b7ac7c279","2097152":"03121476eccaeca8e6f126f0d04f8f08ee8473a8765b185057644b8e6bbf2b6049","4194304":"0255602779e42594810f9f6dd5205442c8f78b144cba88b413a5e59b16b6d99239","8388608":"02e8262d2886f0c3c61b675bdbfc514a3077f2ede6f38b0146a172214a0fdaeacc"}', 1);
CREATE TABLE wallet_counters (derivation TEXT PRIMARY KEY, next INTEGER NOT NULL) STRICT;
INSERT INTO wallet_counters VALUES ('0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 11);
CREATE TABLE wallet_proofs (
  y TEXT PRIMARY KEY,
  mint TEXT NOT NULL,
  keyset TEXT NOT NULL,
  counter INTEGER NOT NULL,
  sats INTEGER NOT NULL,
  sealed TEXT NOT NULL,
  reserved_by INTEGER
) STRICT;
INSERT INTO wallet_proofs VALUES ('029a95a3558ab542ba5acc122747175a113a15a9202d40effca6a0e66fdf9d977b', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 0, 4, 'aes-256-gcm ZZE/3ED5osby09hgwsqOEc+DMDk7lwwrFDkm5R+TX5/JG1P4J/2i78gGWVXyNQHHEHpjgT0fgvGudDbX9mM9K/cOGWajnppzFgRJ8FSvFrCG0gQoYHi95gu7/C6L9W5ywb2cmlqxQAOK9RZEagnm2YU5gpxWxfZeQwGvtY2KhPDXFlyM8TZVVbgDrAlVJeBoprelJ+AP6kSGUMEAGWoLIHX13/IQJZxv9v4yE5RgKFyagjjr4YBHgYIX1sedn6k4yQAizFBw2qalTHhsoCZQ9yIzdFA70f/YlajpE/mGo3ON99wirFVJMVJYq9Zcc483Qvy1v8EFwhuEtG/ri+wgtwMJPNXdkfojc7Csz3FFsVqRHzGDjcbu7dIph/8C8b//Z/7j8vSAise8zV4t08DHg0M6kBh4I6jqUjyyXk4BzqF04p/R/WFNKGa0P14lN2imiVlb45fbE50qm2FVFXjW15pbop5rzPOkgcrjGPIB8emcI+BNqjdIKwGLv7lhfhgG+z8nRDyXzChTErc6k8TO4KqhupbPysso6eTutS8kc6ElRcSbH+O3k1oHI/9T56OfTTnSq65esYztp5gYS45Q1T2Tp0ZQ5i4kXXCOllS+IIauTI08pt4b0Yk9E7TDyij9xNTw0Cw=', NULL);
INSERT INTO wallet_proofs VALUES ('02e29bd5b1599ddb14eec2f483dd915d9db08eb3589655421dc85369625984d04f', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 1, 32, 'aes-256-gcm ukAtul09biiWpxcCiyrhJmjeM86NOBlzwnwRBQcCjKG9ncnetzi9BDUXL/gnw6VttgPwZKNXjxDerfF3qXLHGb1dWBBau7u+qrniUZRpAXHCJ1JCR+aEgwBU6gKqDjq73hOroYFB061auGn+66oBWOf2VtMrAihWBff0e4YZWaKU5vAnr2dQMruFID7knKlA4e6jIgiRo+dEQzLaptoDee5tsUp2wn6Caia3SADB4SVCcBT7jKOwrzCAwbiWNlMTctXEp6eAruUyCI7gPOROgqHpXP/gSdM4nZGw38kRHkvuFU/F7RQesK5mpgPYJAWXj692WuHYRNwA32bvUVTCsoEMjUTte4MtLDSC+KYiLlKK+jgr/OZw3U6kWHf+0hJN5vvfbFR7IEpllwI1Dp5gXO3uxfXFHFG+cI2/AujLjIIippKr1/Bv2ejso15K5/bNsqXzEBKxUMdFcEV9ZQBLbHmr1/gE0oyNeL1w/EtruJzTVko+Lzy+EPtz/e+oT3t6pCXEbRHY3coqVfrnsV7nfq6lfvB/948oPe4uGtJ6gpJjFB//TBDjxnym97jICteAa/S5KMNDtzR2xC702K3aohX6GXSmW38fsHltfLAdB/teyrok5uWMNgZbYUcBkLXXJuWmxZbJ', NULL);
INSERT INTO wallet_proofs VALUES ('02296a194cf17d2e2d53ee78b5886aec00930b5babcce94bb42a6fdd50c6cac2a4', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 2, 64, 'aes-256-gcm j0obQ4X2Pz9rss+ryTOEMwxPExnI42fBW5XSCah/Ng1Ixa0XdADX8cy1wS1p1egjt/j+JY4Zioh4XlHQwnjx9sNJgi0H2S78s4vLHwhzF0s19JVVNxNfgIMbbH96ezvTWelIZc8/L//ll3z0kpunAD7+fbNPHN2bO8a+I/pEyOZoj214C62bMjq2YBXROL2HFG22L0OXtdiMHLZ9udOc6UX9WDyaO8WUJLOJuSwvNAN58gjhEtLtIkHJopon2AYpL4F35zKgIL4wTBPihXnt+n3dMH/l+dexk7i96Yu7DpdBi3j6tLhZJs0eejNKPIctVGY1jYe2RQIG0+ALgKmuDrnePCdqTlXSipqTxIjIBhpnx/n7rtCpFoeUMnwtuJNTYs7ISvE8NX46p7Lrjseu9oc4WzbXtEPWFVvv0RmA2IUPQ9XR6BEM2SoNgMGVhTzmQACZiT1/8cQ3re/HyLpj6B0vqopNb19RwCJ8jlYFNbUqMtdN+BxhoYDDbdaVakVnTtgUTkz/qB6ulGDgx+lmLBOM2UM0xL8qvbD1euGohJ+cWf7pXDu3vFa5wrsW/2W/Y0Cd5fhyPslUi+rhWSKHFgUPSfbDUrB009g7eZW0TWLXofo7ZzDsHTWm3+Z8vxeo7Gb9eseH', NULL);
INSERT INTO wallet_proofs VALUES ('022f5d2764ec2ca13d68fea24d2937211341beec3ce8c5f72f5b4e64b165e907dd', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 3, 4, 'aes-256-gcm rPc3AhsP2Jwi144goOlX7r996BYf2bF+9FWtrZ7xBGLRvPcqbfToSbqYfQI2YZmMCK2WL5SzgSDce10SHf50vo+9O+0piqLCAPnu7ywZHg4/0DW8EYTcThkpRH+8Umx4IbA44k7vOlSZtj0K6Bzewao5qlLZcyWhHaWZd/7cbJQaSIT4q6uOwpGM6YBq2SwbqnCghABQSeoK4sVBOfY92IPHZOmCb463RkmPes9SC/ZKAwXsnmbIkZwzyQcnaF1rSC34DeqWyO1vr4p0BE6cs9oVFqhIlDbgqVMWCvOVgBDU7h32crVoWjSgrUo+Fd2W8wB8ugr4fA2qHxOdE7r+RX4K8hIH/Ew7ZvCs8h09GuOkjUS76NDoJM3vCUD8xTy56fBy3JNol2eiUc5ze2Va4Qj+tBjfBPQ6wdgOKsdkxgf7BVDcLB9zJWgvzct0VRgG9UYvU/1jpufUk57AFrsWJzE2czclBdwQfAOiWozyrHzScWBEnlBkRgOy6+YylEPupcYTPTyNeN6/y1JtN9ORf1P8U63CV0fej+IVGQq/CXaUGNoOa2XMtGmDDBxrv7wr1H5MZVSdKN27AyK6VDccnOMPXB4GZzXwqnZE6mw7zcgkTCWyoaaoJCv+99tu4lNlXrGWgmY=', NULL);
INSERT INTO wallet_proofs VALUES ('0279a7db0b14d687d1bc1fea966a7a4ec53d19ea2872601c1b5bd570ca6ab16e55', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 5, 64, 'aes-256-gcm TvS/MPXDDQQrFPSaSs9ehjOxlvqdmAxZU+votPrkWwo8PiJz8KzBP2OszJ8qm1Uq2wamVTU22daxg7s9vue5i3zjIPVxZcChXudqhDW2UEXE86ukZHDqIg9Y48QdtCmaB1ThZfHu3mqCwmljt4L2D/h6GaZ+i/iBcXP/IEXhUeyraRF8FGaN/MD1/5J/jGEqg8Y4W0UpnN1fomy2EQi5EikjxHxDS8URtURRGIbOeubIdByDKCxW2AaTOKW/IQDITYypX4bgWYE9NhMhMsI0pA6QSaXASZBUOZl60b+W/tUw5fcVeDNnhUZXKTqw3puGEhIn0YnvZIqhiE7srBYu6wXfGVqboIwI916Xm9a4Jazq27BTiWkBQYpFdXWiyKmXICzi2gbKKGRl0o/TT7CXY88PxSFoUoLYr/8bAJiREdmERo3xW6OKmZ8S1zZ/GfXJGhSnAoTpiwCoVaxDMeer2meFUI+l/RokGnGlYW6pHqJ27p0Y872xStWrnSTsWesmPRvgsCj7xNty7adLAZ6L/wXRGvQ6E8jpjnk4WjoYNTzrEiyMwTbIQ74qFSun53Ams4Ts8Pwdr1gsVddaNWBEkmTZS3P8po4wA4LB5H/8CgZVXn0xCEgqllCER2i4ipC/8enBxB/N', NULL);
INSERT INTO wallet_proofs VALUES ('02fc9ee4ed1d3b2944d6a8c46f2e1b3654aacc1a8619352e0da743c2fc7ddf6b93', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 10, 16, 'aes-256-gcm pvpZILZFuFkdbQLizeQ1cduU2Km1LNLWiomGFiorAi18YzB0UUffgQ+mvyq8dYkLN+yzbZeySrV1Kx02CKdrgqjaPnwPJko1wKkBdKxFI+N38T9g3a9rbX3JxGVM2AAUA3vYbVNQbLHZ1p31aFGviSXybe18gPfPbVFLfEgo/JH4Liyvqw2xhnYTJKD8s8SK0A8zxtzkfvtUgEYIfZOwPfqtsSUTFbEg2PIbGUbZgM+lULYCE/YO6S3u3hTt98W41iRra6Kipc/vodlGH9aXPSPBGV87OlSOCTw5w9BFL2QJRYHnWLz4ztGtOLOCze7xcCWewKJcW9gKWOM1MLghUUgc9vrxAPjNGsIUg6XdtHmB4gIW9NPpIrKzHcuNjfSjJRKxTwgV+NdZqo+lA/hUVMjCvqkTe9NtyFzmFJPF6gWx5bG5X3QPiu7drW7n3517Q+CGZpZJLlxgkWda3TNYvSxi/IDM7PB3jxEJLH2UFhaxWrxbnffmW7ipwN7Gfh4KozUPFtaq0ipkUiDb8NXrUCDE4SfBtwTcUbICf+f9REO1ODSsQx8ArLy3ZREKEORucTlbMQi14yEjObAll8I4GQzebcamx5IDu6VPD2cU3wcseISZp2kEe6GVDBVi+ye5nGo4sbOC', 3);
INSERT INTO wallet_proofs VALUES ('02ca6e51b2f61266efda45d79a9e2482d2da37998808870e1dd1e26deccadaec6a', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 9, 8, 'aes-256-gcm /nD4m0zNiKC7eRFmEwzPCDy11xRrln147Vzto1PsmYkY1dgubjc+nVeTmNzCIPqn70z4FENqyUSzubL2n5FV5aFUGzvEt3A1dDtJUHiuCJ6jNNGbOuT6602kIBlDM5zHIm3M/emIVuQ1kzkayZ7ZKQ2nbMPWtWR3WWPo9HLZo/PzV2GSqiIEXi+WwQiuydJt+1uLbsL+Ln1xhZK2NRLRyG1rDDMzNI0HwCoxlLS20MlvpudzdeqtodlMUxk/5Um4DCAc7V6RYnzKg8OeabnY+v9VaYCaS22Xvc1zar/GRnQ8wPMrnJ2cUnq0zoMtnLkRx8ooMbPGDi4mPqFurDvEnnEN7xFpBBGfScYVcCSLHqb++cNspFuMFZfRp+0ln44y1/G38pbqM0J+YGPaDmU7ahUqgconH7jBd+gxDmYuSA/B9vcmrk0MvJ9Y4Lw9TuisRQkYLl6xckUF6fXL59MSeMjJOjQfLRlFOD7b1EEI/LyoQ8Gszv0Zxw3DBjs0+MI6toA70BjbRuTuk2p4JAC0PQBqx/RPGEVJKKdZVFhx69M+C8J5LdTZnA11NxhL6lEIfqz69kZL0N9y2V6ynP7p9ObaHkbMB8BL3WsnwLJvj5boUbwRIdERs29Vk9Pnov3JJSUA1/c=', 3);
INSERT INTO wallet_proofs VALUES ('02920367703ffffd79c623c30fc9e8efe0167dd168425eaceabbb071751304947f', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 8, 4, 'aes-256-gcm MxNZB/rUASRP2dUUIgV65diK2aa3prcxectihtsVIL3OfaijR6EAWOIWdjN4OpSjndODvYiqUL5NaUbOivpFGDkCx8L1s35I4o1Ure1H7XnLzzt3bEVSnvAvODc/AGlnFHRpGF9QN4LTR2sAsAESisEKGhNv7ce1b8mtNuaSM76aQ6p/BFpmopiNa5n4jV/onAj/QfiaPT98dgc4ZBOWr4e9SMdkn4vy9TTTMV21/eX/DJs/J3dqzqnNeQZKpNy+KWqe3WVDuSlCsfCovBRVchwuioWDMMD3R7wUrzH2R///6stVb8qHyPIydw3zE+skVCnSWk6FXjudY/M9pDi/w2MITWzhl6SsjzZe8HGFFfBhOf8E3+jEKHIxI/bPW8qXX6RHSkUtOAI1Rs/5o7BLHfFQJ5Z2gc3qJ5WKn0krPHyvmbWTKJT6P2Tsc7UsFDNjROyBuoqpQQJv3cR57bsFAPj2l7XJydz/J6zejTDqqKEiT1ZxYPKACHs6mBVP8IR+oBrnk2oNuHTe4MyNNJ2SD6x/6Isv7sayr/3Smgcy7ZaT8ya6oZpHu1wKC+isGgtV+p6YJxfJoQuB+xOPrxljDbtvQEI+EjyQuj0FykYXBYQoXtTFLayx4oBlwcQMK/UthmANFpY=', 3);
INSERT INTO wallet_proofs VALUES ('02d6e6e3d185d637fde5132db6ed53dd8eee8788def6b1c47e608cdb01eb0ed24a', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 7, 2, 'aes-256-gcm 6xXHEQjPlYSFYrBzzUF9ZoZ3TYCGMJdup2lYq7pYHvXwHQEfolmr/C5LtlLhfJl4raXR2Ta25fXVt75m75J7/6wc2AO5GSTR/Irp5GXhL0QqH2ncvVjl6/pQ/ygnHD4aRz0B0LFDGpLqEisjsYZ3DqPufxFpyNGth2zlGwi5GDIsySOn+6kPhs97Nq5+n9jbkOyGUaB6fU0upezxPAgLNQTCl0zzRnr8dm0H5DlvkL3a0rrxXm592dJ+0zMYg3MmQHHQJPff8eKZdl8raAy/GvZjFOecPkxizkltiSMKcEpUt+Vw76Bf8j4SPJzap+MByGxlfxB/5YeZiOJJtSYPBxsVxwdxq6JT4AJJKPz5QLsxOqpWUCwKgkkTeBnN141X8mltbcpbJOxY6+YxC93/RUZ4tbfVh36n2OOoBnjMwPRq2b5MjwgYJfSmnKqjsyDuXmTJAuCJUsogOqIyqFFEl9SffZdHa06sdZSb9+8VAT6dio5rEnpcdfYAM55VpRSKfjf0SLmugpT5AZ/aqLimZD/WhmeZ/Lm7GTa3SM6TOzs6CMpoLjFCwb+JTcRm1fqEDJjYFSdlM5AvIOWnYx3HeL4rjmLwUnmfKP0Ah+tMThJjA1zy61hxF6fnbg0Zsgtyo+TSeys=', 3);
INSERT INTO wallet_proofs VALUES ('02cc99f9bf85eda5a3e1b2501fad0e1a813076a1afab6a4b4bd871c3a1a02d13e5', 'http://127.0.0.1:32825', '0190d36c742fcf1611bf8c79c80df1f81ad89c1f01cce3469ea99d2ac6e534ad91', 6, 2, 'aes-256-gcm E9xaSPiv74iQXsw3SHuI8UjGJiWyRNcRYg/+Bw4oH28dRaupKdh5kOI9NrHF3vztK9uLvhAHxq2Dif3qN0r1hHOwTtNRxeIR9b3Ra16uQMgcGUailcvUY1uEIXu4dnEe/OarrNaue8QlhaVN8QpjrNPtDuOFlbjgSPGsYSMaZZU/fKVYw7pWC29a2sBrxzPTkaTInIV5XR/pYZOLmnhDLW7wsYgQ/wlDeoC+3ZEldWeca6emO2PhDEPxstIp2SdnEcU1wyNYEwso5yDH1kbVzrupDoTYaCR5pg1GtT/QQllMQqtCegg85CZ+OFDp1SHxiK++Tf4dJF6Ku+Yvj2wdm3taRccYLQIk1nOrf/87UuEfV1rWr/co2QPUCZuyRajRcq2PpEOu65NKDRps2MSYyoA1W94PSasyTCooh87KJ/HKnPvGWKv33lC/qYbOY7t89RgGXjMvgywfsQHXC+bbbROZCpfQT/cV5vqigPQa60vFhQMu1Cw6KO+f13S14ckMz4ae9DHX8Q/Ozdm6RXMDRjV5AeDDOPeSNAPY7ChFI+F1Jfuu5IKXLsBEJGJi0+2j36NXlaohM/0ITlvrMLcHKGYVbBlKl4G2VaqUGxwWrwZQCOLsfEAQjeu8NzfzhtKdct5+fC0=', NULL);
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
INSERT INTO wallet_transfers VALUES (1, 'payment', 'done', 'http://127.0.0.1:32825', 100, 0, 1798519754124, 'payment 8a1364ce08d7ffd0210fc9da19ef1b9ba657532ff011794989b9925a89d30f1d', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', '{"payer":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","sentAt":1798519618,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (2, 'payment', 'done', 'http://127.0.0.1:32825', 100, 0, 1798519758855, 'payment bbcb3e9c51bfa3680122b2613b1370f7f98bff2272ecd81db08b01fee520fce0', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', '{"payer":"5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5","sentAt":1798519606,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (3, 'send', 'unclaimed', 'http://127.0.0.1:32825', 30, 0, 1798519759326, NULL, NULL, '{}', NULL, NULL, NULL);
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
INSERT INTO wallet_credits VALUES (1, 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1, 1798519754400, 'http://127.0.0.1:32825', 100, 0, 0);
INSERT INTO wallet_credits VALUES (2, '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 2, 1798519759267, 'http://127.0.0.1:32825', 100, 0, 0);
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
INSERT INTO model_calls VALUES (1, 'maxplayer-probe-1798519746282-55274111045', 'custom', 1798519748114, NULL, 'reported', 35, 35, 0, 0, NULL);
INSERT INTO model_calls VALUES (2, 'msn_d56abe9a71d4', 'custom', 1798519752970, NULL, 'reported', 208, 192, 0, 0, NULL);
INSERT INTO model_calls VALUES (3, 'msn_1a74c2b68d12', 'custom', 1798519756410, NULL, 'reported', 302, 192, 0, 0, NULL);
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
INSERT INTO job_costs VALUES ('maxplayer-probe-1798519746282-55274111045', 'custom', 1798519748114, NULL, 1, 1, 0, 70, 0.0);
INSERT INTO job_costs VALUES ('msn_d56abe9a71d4', 'custom', 1798519752970, NULL, 1, 1, 0, 400, 0.0);
INSERT INTO job_costs VALUES ('msn_1a74c2b68d12', 'custom', 1798519756410, NULL, 1, 1, 0, 494, 0.0);
CREATE TABLE claim_estimates (
  offer_id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  task_bytes INTEGER NOT NULL,
  repository TEXT,
  -- The rate at the claim, and then at the payment.
  usd_per_btc REAL,
  outlook TEXT
) STRICT;
INSERT INTO claim_estimates VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 'new', 92, NULL, NULL, NULL);
INSERT INTO claim_estimates VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 'new', 92, NULL, NULL, NULL);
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
INSERT INTO turns VALUES ('d46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 'd46b42911469f7f9da7e4d6a0b1005e87759ef60bbf6192a7aae724686866bba', 1, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEBkNDZiNDI5MTE0NjlmN2Y5ZGE3ZTRkNmEwYjEwMDVlODc3NTllZjYwYmJmNjE5MmE3YWFlNzI0Njg2ODY2YmJhYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjMyODI1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3o4cWE4enhwcDU5NTdremNqOHJwM3NoaHo3a20zcXFhMzJqbXZ6MmN4bXp1NGg4ZDAzMGdzemNhN2hhZ4GCYW5iMTc=', '["http://127.0.0.1:32825"]', 'http://127.0.0.1:32825/git/2383a711821a169eb0b1238c3185ee2f5b71003b154b6c12b06d8b95b9daf8bd/m2383a711821a169e.git', 'refs/heads/maxplayer/d46b4291', 'maxplayer/d46b4291', 1798519751938, '69da7bed592bfe825b5c42cae40ae452af46b9c787c3720f49d95660fe295347', 'msn_d56abe9a71d4', 0, '{"commit":"e16316891c363d2dd8f24571fe9448e5462cb321"}', 1798519753402, 1798519754400, NULL);
INSERT INTO turns VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', '158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1, '5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEAxNTg4MDNjNjgxYjZjNTBkYTdkNDM1NTk3MDY4NjQ0M2FkZTlhZTJmMTc0ZGZiMDkwM2FhYzYxZTRjMmVjNzdjYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjMyODI1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3o4cWE4enhwcDU5NTdremNqOHJwM3NoaHo3a20zcXFhMzJqbXZ6MmN4bXp1NGg4ZDAzMGdzemNhN2hhZ4GCYW5iMTc=', '["http://127.0.0.1:32825"]', 'http://127.0.0.1:32825/git/5f712649caf6b86036d017990b713bec56e7e8df124b9d65ac53670e047d41a5/e25c5005d2be48cd1b40889c5711e91acb5565425d16466d4f556e0e149368eb', 'refs/heads/delivery/158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 'refs/heads/delivery/158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519754734, 'da05de10d4a928d53fdc9ea3a3f806b360970334a87bfb0398463c1199075b8e', 'msn_1a74c2b68d12', 1, '{"commit":"8236eafe49f6ba39b0e521697524a440baeccd41"}', 1798519757443, 1798519759267, NULL);
CREATE TABLE sessions (
  offer_id TEXT PRIMARY KEY,
  -- When its latest turn began or ended.
  active_at INTEGER NOT NULL,
  -- Why it takes no further turn, as JSON.
  ended TEXT,
  expiry_notes INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO sessions VALUES ('158803c681b6c50da7d4355970686443ade9ae2f174dfb0903aac61e4c2ec77c', 1798519757443, NULL, 0);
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
  -- None until the repair has a slot.
  mission_id TEXT,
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
