BEGIN TRANSACTION;
CREATE TABLE absence (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	stand_in_id INTEGER NOT NULL, 
	begins DATETIME NOT NULL, 
	ends DATETIME NOT NULL, 
	CONSTRAINT fk_absence_stand_in_id FOREIGN KEY(stand_in_id) REFERENCES account (id), 
	CONSTRAINT fk_absence_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
INSERT INTO "absence" VALUES(1,8,6,'2024-01-08 09:00:00.000000','2024-02-07 09:00:00.000000');
CREATE TABLE account (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	folded_name TEXT NOT NULL, 
	display_name TEXT NOT NULL, 
	email TEXT NOT NULL, 
	password_hash TEXT, 
	issuer TEXT, 
	subject TEXT, 
	is_admin BOOLEAN NOT NULL, 
	is_designer BOOLEAN NOT NULL, 
	active BOOLEAN NOT NULL, 
	manager_id INTEGER, 
	session_epoch INTEGER NOT NULL, 
	wants_waiting_mail BOOLEAN NOT NULL, groups_unread TEXT, digest_zone TEXT, digest_due DATETIME, language TEXT, likely_language TEXT, 
	CONSTRAINT fk_account_manager_id FOREIGN KEY(manager_id) REFERENCES account (id), 
	CONSTRAINT uq_account_folded_name UNIQUE (folded_name), 
	CONSTRAINT uq_account_issuer_subject UNIQUE (issuer, subject)
);
INSERT INTO "account" VALUES(1,'owner','owner','','','scrypt:32768:8:1$EpMfmw81OXvCTcKQ$37f065323479fcb88459028b29dd07e54de9aab353bf4cad2696f8c006b89d6c49e9eb39b1fd9643c8e3ae54f5518c2427b0a64adc4c3e5c2eb000756fa68264',NULL,NULL,1,0,1,NULL,0,1,NULL,NULL,NULL,NULL,'en');
INSERT INTO "account" VALUES(2,'admin','admin','','admin@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(3,'b1','b1','','b1@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(4,'boss','boss','','boss@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(5,'both','both','','both@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(6,'other','other','','other@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(7,'r1','r1','','r1@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(8,'r2','r2','','r2@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(9,'r3','r3','','r3@example.org',NULL,NULL,NULL,0,0,1,NULL,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "account" VALUES(10,'requester','requester','','requester@example.org',NULL,NULL,NULL,0,0,1,4,0,1,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE action (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_action PRIMARY KEY (process_id, "key"), 
	CONSTRAINT fk_action_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "action" VALUES(1,'TWO_OF_RED',0,'{"count":2}');
INSERT INTO "action" VALUES(2,'TWO',0,'{"count":2}');
CREATE TABLE action_target (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	setting TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	CONSTRAINT pk_action_target PRIMARY KEY (process_id, "key", setting, alt_sequence), 
	CONSTRAINT fk_action_target_process_id_key FOREIGN KEY(process_id, "key") REFERENCES action (process_id, "key"), 
	CONSTRAINT fk_action_target_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "action_target" VALUES(1,'TWO_OF_RED','by',0,'group:RED');
INSERT INTO "action_target" VALUES(2,'TWO','by',0,'group:RED');
CREATE TABLE activity (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_activity PRIMARY KEY (process_id, "key"), 
	CONSTRAINT fk_activity_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "activity" VALUES(1,'TELL',0,'{"type":"email","subject":"{title} is {state}"}');
INSERT INTO "activity" VALUES(1,'NUDGE',1,'{"type":"email"}');
INSERT INTO "activity" VALUES(1,'CALL',2,'{"type":"webhook","endpoint":"erp"}');
CREATE TABLE activity_target (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	setting TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	CONSTRAINT pk_activity_target PRIMARY KEY (process_id, "key", setting, alt_sequence), 
	CONSTRAINT fk_activity_target_process_id_key FOREIGN KEY(process_id, "key") REFERENCES activity (process_id, "key"), 
	CONSTRAINT fk_activity_target_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "activity_target" VALUES(1,'TELL','to',0,'requester');
INSERT INTO "activity_target" VALUES(1,'NUDGE','to',0,'waiting');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0013');
CREATE TABLE answer (
	key_digest BLOB NOT NULL, 
	call_digest BLOB NOT NULL, 
	expires_at DATETIME NOT NULL, 
	content BLOB, 
	CONSTRAINT pk_answer PRIMARY KEY (key_digest)
);
CREATE TABLE api_token (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT fk_api_token_user_id FOREIGN KEY(user_id) REFERENCES account (id), 
	CONSTRAINT uq_api_token_token_hash UNIQUE (token_hash)
);
CREATE TABLE approval (
	process_id INTEGER NOT NULL, 
	purpose TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	note TEXT NOT NULL, 
	asked_by INTEGER NOT NULL, 
	asked_at DATETIME NOT NULL, 
	approved_by INTEGER, 
	CONSTRAINT pk_approval PRIMARY KEY (process_id, purpose), 
	CONSTRAINT fk_approval_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_approval_asked_by FOREIGN KEY(asked_by) REFERENCES account (id), 
	CONSTRAINT fk_approval_approved_by FOREIGN KEY(approved_by) REFERENCES account (id)
);
CREATE TABLE attachment (
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	place TEXT NOT NULL, 
	size BIGINT, 
	uploaded_by INTEGER, 
	uploaded_at DATETIME NOT NULL, 
	request_id INTEGER, unfinished_id INTEGER, 
	CONSTRAINT pk_attachment PRIMARY KEY ("key"), 
	CONSTRAINT fk_attachment_request_id FOREIGN KEY(request_id) REFERENCES request (id), 
	CONSTRAINT fk_attachment_uploaded_by FOREIGN KEY(uploaded_by) REFERENCES account (id)
);
INSERT INTO "attachment" VALUES('b41916e41cfb306b','견적.txt','disk',22,10,'2024-01-08 09:00:00.000000',2,NULL);
CREATE TABLE audit_entry (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	at DATETIME NOT NULL, 
	user_id INTEGER, 
	process_key TEXT, 
	summary TEXT NOT NULL, 
	CONSTRAINT fk_audit_entry_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
INSERT INTO "audit_entry" VALUES(1,'2027-01-04 05:52:26.681776',NULL,NULL,'{"$":["say","","Added the site admin %(name)s",{"name":"owner"}]}');
INSERT INTO "audit_entry" VALUES(2,'2027-01-04 05:52:26.713198',NULL,NULL,'{"$":["say","","Set the site''s address to %(address)s",{"address":"https://waypost.test"}]}');
INSERT INTO "audit_entry" VALUES(3,'2027-01-04 05:52:26.748489',NULL,'P','{"$":["say","","Imported the process",{}]}');
INSERT INTO "audit_entry" VALUES(4,'2027-01-04 05:52:26.835826',NULL,'P','{"$":["say","","Published version %(number)s",{"number":1}]}');
INSERT INTO "audit_entry" VALUES(5,'2027-01-04 05:52:26.918867',NULL,NULL,'{"$":["say","","Made %(stand_in)s the stand-in of %(name)s from %(begins)s to %(ends)s",{"stand_in":"other","name":"r2","begins":{"$":["moment","2024-01-08T09:00","UTC"]},"ends":{"$":["moment","2024-02-07T09:00","UTC"]}}]}');
INSERT INTO "audit_entry" VALUES(6,'2027-01-04 05:52:27.119825',NULL,'P','{"$":["say","","Imported a file over the draft",{}]}');
INSERT INTO "audit_entry" VALUES(7,'2027-01-04 05:52:27.163010',NULL,'P','{"$":["say","","Published version %(number)s",{"number":2}]}');
INSERT INTO "audit_entry" VALUES(8,'2027-01-04 05:52:27.237481',NULL,'P','{"$":["count","Moved %(count)s open request from version %(old)s to %(new)s","Moved %(count)s open requests from version %(old)s to %(new)s",2,{"old":1,"new":2}]}');
INSERT INTO "audit_entry" VALUES(9,'2027-01-04 05:52:27.272722',NULL,'P','{"$":["say","","Imported a file over the draft",{}]}');
INSERT INTO "audit_entry" VALUES(10,'2027-01-04 05:52:27.299231',NULL,'RECEIPTS','{"$":["say","","Imported the process",{}]}');
INSERT INTO "audit_entry" VALUES(11,'2027-01-04 05:52:27.336455',NULL,'RECEIPTS','{"$":["say","","Published version %(number)s",{"number":1}]}');
INSERT INTO "audit_entry" VALUES(12,'2027-01-04 05:52:27.378103',NULL,'CLAIM','{"$":["say","","Imported the process",{}]}');
INSERT INTO "audit_entry" VALUES(13,'2027-01-04 05:52:27.419577',NULL,'CLAIM','{"$":["say","","Published version %(number)s",{"number":1}]}');
CREATE TABLE browser_session (
	token_hash TEXT NOT NULL, 
	user_id INTEGER NOT NULL, 
	epoch INTEGER NOT NULL, 
	began_at DATETIME NOT NULL, 
	CONSTRAINT pk_browser_session PRIMARY KEY (token_hash), 
	CONSTRAINT fk_browser_session_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE comment (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	thread_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT fk_comment_thread_id FOREIGN KEY(thread_id) REFERENCES thread (id) ON DELETE CASCADE, 
	CONSTRAINT fk_comment_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE context (
	process_id INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	level TEXT NOT NULL, 
	item_key TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	child_disabled BOOLEAN NOT NULL, 
	state_type TEXT, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_context PRIMARY KEY (process_id, path), 
	CONSTRAINT fk_context_level_item_key FOREIGN KEY(level, item_key) REFERENCES library_item (level, "key"), 
	CONSTRAINT fk_context_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_context_state_type FOREIGN KEY(state_type) REFERENCES state_type ("key")
);
INSERT INTO "context" VALUES(1,'REVIEW','state','REVIEW',0,0,'start','{"by":"manager","edit":"amount","due_in":"3bd","reminders":[{"after":"1d","every":"1d","run":"NUDGE"}]}');
INSERT INTO "context" VALUES(1,'REVIEW.APPROVED','outcome','APPROVED',0,0,NULL,'{}');
INSERT INTO "context" VALUES(1,'REVIEW.REJECTED','outcome','REJECTED',1,0,NULL,'{}');
INSERT INTO "context" VALUES(1,'REVIEW.EXPIRED','outcome','EXPIRED',2,0,NULL,'{"after":"7d"}');
INSERT INTO "context" VALUES(1,'BOARD','state','BOARD',1,0,'normal','{}');
INSERT INTO "context" VALUES(1,'BOARD.APPROVED','outcome','APPROVED',0,0,NULL,'{}');
INSERT INTO "context" VALUES(1,'ORDERED','state','ORDERED',2,0,'complete','{}');
INSERT INTO "context" VALUES(1,'REFUSED','state','REFUSED',3,0,'denied','{}');
INSERT INTO "context" VALUES(2,'CHECK','state','CHECK',0,0,'start','{"due_in":"2bd"}');
INSERT INTO "context" VALUES(2,'CHECK.FINE','outcome','FINE',0,0,NULL,'{"ends":"complete"}');
INSERT INTO "context" VALUES(3,'CHECKS','state','CHECKS',0,0,'start','{}');
INSERT INTO "context" VALUES(3,'CHECKS.PASSED','outcome','PASSED',0,0,NULL,'{"when":{"tracks":{"all":"complete"}},"after":0,"ends":"complete"}');
INSERT INTO "context" VALUES(3,'SIGN/LINE','state','LINE',0,0,'start','{"line":["manager","user:b1"]}');
INSERT INTO "context" VALUES(3,'SIGN/LINE.OK','outcome','OK',0,0,NULL,'{}');
INSERT INTO "context" VALUES(3,'SIGN/SIGNED','state','SIGNED',1,0,'complete','{}');
INSERT INTO "context" VALUES(3,'BOOK/ENTER','state','ENTER',0,0,'start','{"by":"user:b1"}');
INSERT INTO "context" VALUES(3,'BOOK/ENTER.DONE','outcome','DONE',0,0,NULL,'{"edit":"booking","ends":"complete"}');
CREATE TABLE context_action (
	process_id INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	action_key TEXT NOT NULL, 
	CONSTRAINT pk_context_action PRIMARY KEY (process_id, path, alt_sequence), 
	CONSTRAINT fk_context_action_process_id_path FOREIGN KEY(process_id, path) REFERENCES context (process_id, path), 
	CONSTRAINT fk_context_action_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "context_action" VALUES(1,'BOARD.APPROVED',0,'TWO_OF_RED');
INSERT INTO "context_action" VALUES(2,'CHECK.FINE',0,'TWO');
CREATE TABLE context_activity (
	process_id INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	activity_key TEXT NOT NULL, 
	CONSTRAINT pk_context_activity PRIMARY KEY (process_id, path, alt_sequence), 
	CONSTRAINT fk_context_activity_process_id_path FOREIGN KEY(process_id, path) REFERENCES context (process_id, path), 
	CONSTRAINT fk_context_activity_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "context_activity" VALUES(1,'BOARD.APPROVED',0,'CALL');
INSERT INTO "context_activity" VALUES(1,'ORDERED',0,'TELL');
CREATE TABLE contribution (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	process_id INTEGER NOT NULL, 
	user_id INTEGER, 
	edit_id INTEGER, 
	anchors JSON NOT NULL, 
	renamed JSON NOT NULL, 
	starts_afresh BOOLEAN NOT NULL, 
	undone BOOLEAN NOT NULL, 
	CONSTRAINT fk_contribution_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_contribution_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
INSERT INTO "contribution" VALUES(3,1,NULL,2,'[""]','{}',0,0);
CREATE TABLE counter (
	name TEXT NOT NULL, 
	value INTEGER NOT NULL, 
	CONSTRAINT pk_counter PRIMARY KEY (name)
);
INSERT INTO "counter" VALUES('designs',9);
INSERT INTO "counter" VALUES('library',3);
INSERT INTO "counter" VALUES('people',9);
CREATE TABLE draft_edit (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	process_id INTEGER NOT NULL, 
	place TEXT NOT NULL, 
	reversal BLOB NOT NULL, 
	user_id INTEGER, 
	at DATETIME NOT NULL, 
	summary TEXT NOT NULL, 
	undone BOOLEAN NOT NULL, is_deletion BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT fk_draft_edit_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_draft_edit_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
INSERT INTO "draft_edit" VALUES(1,1,'',X'78017D54CB6EDB3010BCF72B0C9E85224E5014F0CDA99522455A19AE93B4300C8192D60E1B4954282A8E21F8DF3B4BBDECC2A94E147776F635CBD5FA432D36DA64D28AC9D813A98A8C347B31A94569A5A5924F0BFFE1D67FE493AE6CAC33BE5D89E97CBE081EFC99F000F8E67F59BAA3FF6B7EBBC0697DF0C475305DCCDE756344B098F98C9ED4F859F837F73F9B1FFC0DA1EA21548B6BA321A1974AA66AA3C8B894964110CEFCE9C245EF32810FE88E81B5E8816C84B5303AA6B26CCA9D73CAA98C281513119884C93D812069E2DA21335DE568572DECBE2060F22A8BC808F0E444092561E41AD85A13B4916D51B50768F02AC0AB73B6BC541A90C1B251293C60D81A5D15ED08DA265DDFDDFB80C2E87F9F2F7FF31167195BA573875C3E06617013365D159C494333E11B4FC44DEE979DD7ABB2AA297BE9DFDD1D25419954291CAC0683A1978A4A8BFC3D5156D11F8A51BFA8ADB2291D46AA1CD54E2D07AEE6C7FDEC2BA7D875E7846827112FDF32EECBF424DE8EA227AD9F1180F2A4D08A3B2CC814AE11E7B4F8ACF20410988C8597AB3493B9DCBA2C29514CD0CECA134945A1CA71731525401BCAE0DEC8A61672C3A54DC4984DF44ABC00CD8FA9D8A729E9B07E579518FC1BC2AD5034B7AB11BE27764F0477F0F78AD90235BEB8B8E0F65B6715AEEF07AF75ED3602A160373B554219D6547458C3A55F34903621FBAD8175507C5FD167AEE85F24073FB39B277BE6A40C4189233DF54C43926D0D6E966E933A13126C078407A34809024749794879D3EAB6EA3EFD019F50AE2871633755EADE9A1AF392F113B2E9E8992BDD87DDE05C351F8F5EA4FF759EE78897CD86056964C6031AF48D9F4E441311E9B264A99A3183BA6D44CE33777B79F6F6EADC6D74CAE0B618C411867C0C5F396E4C87B79C07EE4400048FAC8C29974669B7E6D35199C9341D697E9F9CF29A45409E7870249376AAFBC483C12F4FD355846DA05825A87C785919416F855BECE6EDAF18DF0FEF00FDE1FB0B94B3F546',NULL,'2024-01-08 09:00:00.000000','{"$":["say","","Imported a file over the draft",{}]}',0,0);
INSERT INTO "draft_edit" VALUES(2,1,'',X'78017D555D6FDA30147DDFAF407E8EA6D26A9AC41B2DE9D4A91B88D176134291935CC06B12A78E538A22FE7BCF75BE60A2E3C9F13DF7F39C6B96AB4F95586B934A2B46434F242A34D2ECC5A8128595960A3ECDFDC73BFF894FBAB4914EF97629C6B3D97CFAE84F8407C077FF66E18EFEEFD9DD1CA7D5C113D7D3F17CF2A11B23A6F389CFE851858FB97FFBF0ABFEC0579FAAEA5335B8261B0A7A2965A2D68A8C2B69319D06137F3C77D9DB4AE08370C7C04A744036C29A1B1D5151D4EDCEB8E44486948891989526DACA8206DAC49CC513C896C46E2E32D56586B955C2EE7302382BD3908C40C08C28A63808DD241B6B8C79B22D2CF700F55E39E2EA8C2D2FA506A4B7AC55020F1836469779C34533ADEBFB071F5018FD1FB3C51F3EE22C23AB74E6908BA76930BD0DEAF10AAEA40E33E21B4F4475ED97ADD7ABB2AAEE7FE1DFDF1F1541A954091CAC4604432F251516F57BA228C3BF14A17F515965133A0C5431A89C6C0EDCCDCF87C9372EB19DCE49A09D44BE6CC3B89BF149BE1D855BAD9F9180B238D78A272CC8E46E10E744F9ACB21810988C8597EB349599DCB82A29561CA0E1CA13714981CA707315C6401B4AE15EEBA71272CDAD8DC4904DF44ABC09F58729D9A76EE9B0FA509E20FE0DE996689AC7556F8027765B823BE2778AD90035BCB8B8E0F15B67156EEE07AF716D5703A960373B554019D6947458C1A5DB3804AD5376EB036B2FFDAEA3AFDCD1BF484E7E66494F16CE49198212477AEA22F545363D382EDD4AB52614D8108497234F0802474B5940593DEAA6EBAEFC1E1F53A62876B49B32718F4E05BE64B445356D788E95EC839638D7CDE7A3A7E97F93671EF1C4D920278DCA98A05EDFF868453412A12E0A96AA1932A8DD46D43C71B797676FAFCEDD86A711DC16237008928FE14B171BECF09633E14E04403065454499344ABB351F0F8A542649FD3E39E5D58B803AF1E0480EDAAAEE0B13834F66D375846DA048C5E8BC7F6219416FB95BECFA4FA0647C47DE01FAC3EF1D6AEBF8C1',NULL,'2024-01-08 09:00:00.000000','{"$":["say","","Imported a file over the draft",{}]}',0,0);
CREATE TABLE dry_run (
	process_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	run JSON NOT NULL, 
	CONSTRAINT pk_dry_run PRIMARY KEY (process_id, user_id), 
	CONSTRAINT fk_dry_run_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_dry_run_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE field (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_field PRIMARY KEY (process_id, "key"), 
	CONSTRAINT fk_field_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "field" VALUES(1,'amount',0,'{"type":"number"}');
INSERT INTO "field" VALUES(1,'needed_by',1,'{"type":"date"}');
INSERT INTO "field" VALUES(1,'buyer',2,'{"type":"person"}');
INSERT INTO "field" VALUES(1,'quote',3,'{"type":"file"}');
INSERT INTO "field" VALUES(3,'items',0,'{"type":"table","columns":{"what":{},"cost":{"type":"number","unit":"EUR"}}}');
INSERT INTO "field" VALUES(3,'total',1,'{"type":"number","computed":{"sum":"items.cost"}}');
INSERT INTO "field" VALUES(3,'booking',2,'{"at_start":false,"visible_to":"user:b1"}');
CREATE TABLE group_team (
	process_id INTEGER NOT NULL, 
	folded_group TEXT NOT NULL, 
	team_id INTEGER NOT NULL, 
	CONSTRAINT pk_group_team PRIMARY KEY (process_id, folded_group, team_id), 
	CONSTRAINT fk_group_team_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_group_team_team_id FOREIGN KEY(team_id) REFERENCES team (id)
);
CREATE TABLE hierarchy (
	parent_level TEXT NOT NULL, 
	parent_key TEXT NOT NULL, 
	child_key TEXT NOT NULL, 
	child_level TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	CONSTRAINT pk_hierarchy PRIMARY KEY (parent_level, parent_key, child_key), 
	CONSTRAINT fk_hierarchy_child_level_child_key FOREIGN KEY(child_level, child_key) REFERENCES library_item (level, "key"), 
	CONSTRAINT fk_hierarchy_parent_level_parent_key FOREIGN KEY(parent_level, parent_key) REFERENCES library_item (level, "key")
);
INSERT INTO "hierarchy" VALUES('state','REVIEW','APPROVED','outcome',0);
INSERT INTO "hierarchy" VALUES('state','REVIEW','REJECTED','outcome',1);
INSERT INTO "hierarchy" VALUES('state','REVIEW','EXPIRED','outcome',2);
INSERT INTO "hierarchy" VALUES('state','BOARD','APPROVED','outcome',0);
INSERT INTO "hierarchy" VALUES('outcome','REJECTED','TOO_DEAR','qualifier',0);
INSERT INTO "hierarchy" VALUES('state','CHECK','FINE','outcome',0);
INSERT INTO "hierarchy" VALUES('state','CHECKS','PASSED','outcome',0);
INSERT INTO "hierarchy" VALUES('state','LINE','OK','outcome',0);
INSERT INTO "hierarchy" VALUES('state','ENTER','DONE','outcome',0);
CREATE TABLE history (
	request_id INTEGER NOT NULL, 
	sequence INTEGER NOT NULL, 
	process_id INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	state TEXT, 
	outcome TEXT, 
	qualifier TEXT, 
	option TEXT, 
	next_state TEXT, 
	status TEXT, 
	key_digest BLOB, 
	command_digest BLOB, 
	events TEXT NOT NULL, 
	CONSTRAINT pk_history PRIMARY KEY (request_id, sequence), 
	CONSTRAINT fk_history_request_id FOREIGN KEY(request_id) REFERENCES request (id)
)
 WITHOUT ROWID

;
INSERT INTO "history" VALUES(1,1,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"started","actor":"requester","title":"Pens","data":{"amount":{"$number":"5"}}},{"type":"entered","state":"REVIEW","status":"open","due":"2024-01-10T17:00:00Z"}]]');
INSERT INTO "history" VALUES(1,2,1,1,'2024-01-08 09:00:00.000000','REVIEW','REJECTED','TOO_DEAR','REFUSED','REFUSED','denied',NULL,NULL,'[2,[{"type":"voted","actor":"boss","seat":"boss","outcome":"REJECTED","qualifier":"TOO_DEAR"},{"type":"taken","state":"REVIEW","outcome":"REJECTED","qualifier":"TOO_DEAR","actor":"boss","deciders":["boss"],"eligible":[{"action":"","takes":1,"count":1,"people":["boss"]}]},{"type":"entered","state":"REFUSED","status":"denied","option":"REFUSED"}]]');
INSERT INTO "history" VALUES(2,1,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,X'BBF57BCBDB787F754DA6349C3F22C2F7',X'AD55BFF5DC793C4965E54F6CAE4A8CEE','[2,[{"type":"started","actor":"requester","title":"노트북; ''two''","data":{"amount":{"$number":"2400.50"},"needed_by":{"$date":"2024-03-01"},"buyer":"b1","quote":["견적.txt [b41916e41cfb306b]"]}},{"type":"entered","state":"REVIEW","status":"open","due":"2024-01-10T17:00:00Z"}]]');
INSERT INTO "history" VALUES(2,2,1,1,'2024-01-08 09:00:00.000000','REVIEW','APPROVED',NULL,'BOARD','BOARD','open',NULL,NULL,'[2,[{"type":"voted","actor":"boss","seat":"boss","outcome":"APPROVED","note":"Agreed,\nin part"},{"type":"taken","state":"REVIEW","outcome":"APPROVED","note":"Agreed,\nin part","actor":"boss","deciders":["boss"],"eligible":[{"action":"","takes":1,"count":1,"people":["boss"]}]},{"type":"entered","state":"BOARD","status":"open","option":"BOARD"},{"type":"email","activity":"TELL","to":["requester"],"subject":"노트북; ''two'' is Board","addresses":[]}]]');
INSERT INTO "history" VALUES(2,3,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"voted","actor":"r1","seat":"r1","outcome":"APPROVED"}]]');
INSERT INTO "history" VALUES(2,4,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"migrated","from_version":1,"to_version":2,"data":{"amount":{"$number":"2400.50"},"needed_by":{"$date":"2024-03-01"},"buyer":"b1","quote":["견적.txt [b41916e41cfb306b]"]}}]]');
INSERT INTO "history" VALUES(3,1,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"started","actor":"requester","title":"Chairs","data":{"amount":{"$number":"10"}}},{"type":"entered","state":"REVIEW","status":"open","due":"2024-01-10T17:00:00Z"}]]');
INSERT INTO "history" VALUES(3,2,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"edited","actor":"boss","changes":{"amount":{"$number":"20"}}}]]');
INSERT INTO "history" VALUES(3,3,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"commented","actor":"requester","text":"Any news?"}]]');
INSERT INTO "history" VALUES(3,4,1,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"migrated","from_version":1,"to_version":2,"data":{"amount":{"$number":"20"}}}]]');
INSERT INTO "history" VALUES(3,5,1,2,'2024-01-09 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"reminded"},{"type":"email","activity":"NUDGE","to":["boss"],"subject":"Chairs","addresses":[]}]]');
INSERT INTO "history" VALUES(4,1,1,2,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"started","actor":"requester","title":"Lamps","data":{"amount":{"$number":"30"}}},{"type":"entered","state":"REVIEW","status":"open","due":"2024-01-10T17:00:00Z"}]]');
INSERT INTO "history" VALUES(4,2,1,2,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"handed_over","actor":"admin","seat":"boss","to":"b1","note":"On leave"}]]');
INSERT INTO "history" VALUES(4,3,1,2,'2024-01-09 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"reminded"},{"type":"email","activity":"NUDGE","to":["b1"],"subject":"Lamps","addresses":[]}]]');
INSERT INTO "history" VALUES(5,1,3,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"started","actor":"requester","title":"Claim","data":{"items":{"$rows":[{"what":"호텔","cost":{"$number":"120.50"}},{"what":"Taxi","cost":{"$number":"9"}}]},"total":{"$number":"129.50"}},"reference":"C-001"},{"type":"entered","state":"CHECKS","status":"open"},{"type":"entered","track":"PAPERS","state":"PAPERS/CHECK","status":"open","due":"2024-01-09T17:00:00Z"},{"type":"entered","track":"SIGN","state":"SIGN/LINE","status":"open"},{"type":"entered","track":"BOOK","state":"BOOK/ENTER","status":"open"}]]');
INSERT INTO "history" VALUES(5,2,3,1,'2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[2,[{"type":"voted","track":"PAPERS","actor":"r1","seat":"r1","outcome":"FINE"}]]');
INSERT INTO "history" VALUES(5,3,3,1,'2024-01-08 09:00:00.000000','SIGN/LINE','OK',NULL,'next_in_line','SIGN/LINE','open',NULL,NULL,'[2,[{"type":"voted","track":"SIGN","actor":"boss","seat":"boss","outcome":"OK"},{"type":"taken","track":"SIGN","state":"SIGN/LINE","outcome":"OK","actor":"boss","deciders":["boss"],"eligible":[{"action":"","takes":1,"count":1,"people":["boss"]}],"turn":"boss"},{"type":"entered","track":"SIGN","state":"SIGN/LINE","status":"open","option":"next_in_line"}]]');
INSERT INTO "history" VALUES(5,4,3,1,'2024-01-08 09:00:00.000000','BOOK/ENTER','DONE',NULL,NULL,NULL,'complete',NULL,NULL,'[2,[{"type":"edited","track":"BOOK","actor":"b1","changes":{"booking":"B-7"},"only_in":["BOOK"]},{"type":"voted","track":"BOOK","actor":"b1","seat":"b1","outcome":"DONE"},{"type":"taken","track":"BOOK","state":"BOOK/ENTER","outcome":"DONE","actor":"b1","deciders":["b1"],"ends":"complete","eligible":[{"action":"","takes":1,"count":1,"people":["b1"]}]}]]');
CREATE TABLE job (
	"key" TEXT NOT NULL, 
	attempt TEXT NOT NULL, 
	user_id INTEGER, 
	status TEXT NOT NULL, 
	should_stop BOOLEAN NOT NULL, 
	done BIGINT NOT NULL, 
	total BIGINT NOT NULL, 
	seen_at DATETIME NOT NULL, 
	problem TEXT, 
	result BLOB, 
	CONSTRAINT pk_job PRIMARY KEY ("key"), 
	CONSTRAINT fk_job_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE last_number (
	process_id INTEGER NOT NULL, 
	period TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	CONSTRAINT pk_last_number PRIMARY KEY (process_id, period), 
	CONSTRAINT fk_last_number_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "last_number" VALUES(3,'',1);
CREATE TABLE level_type (
	"key" TEXT NOT NULL, 
	depth INTEGER NOT NULL, 
	CONSTRAINT pk_level_type PRIMARY KEY ("key")
);
INSERT INTO "level_type" VALUES('process',0);
INSERT INTO "level_type" VALUES('state',1);
INSERT INTO "level_type" VALUES('outcome',2);
INSERT INTO "level_type" VALUES('qualifier',3);
CREATE TABLE library_edit (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	level TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	changes JSON NOT NULL, 
	ticked JSON NOT NULL, 
	user_id INTEGER, 
	at DATETIME NOT NULL, 
	summary TEXT NOT NULL, 
	undone BOOLEAN NOT NULL, 
	CONSTRAINT fk_library_edit_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE library_item (
	level TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	folded_key TEXT NOT NULL, 
	label TEXT NOT NULL, 
	description TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	published BOOLEAN NOT NULL, 
	CONSTRAINT pk_library_item PRIMARY KEY (level, "key"), 
	CONSTRAINT fk_library_item_level FOREIGN KEY(level) REFERENCES level_type ("key"), 
	CONSTRAINT uq_library_item_level_folded_key UNIQUE (level, folded_key)
);
INSERT INTO "library_item" VALUES('state','REVIEW','review','','',1,1);
INSERT INTO "library_item" VALUES('state','BOARD','board','','',2,1);
INSERT INTO "library_item" VALUES('state','ORDERED','ordered','','',3,1);
INSERT INTO "library_item" VALUES('state','REFUSED','refused','','',4,1);
INSERT INTO "library_item" VALUES('outcome','APPROVED','approved','','',5,1);
INSERT INTO "library_item" VALUES('outcome','REJECTED','rejected','','',6,1);
INSERT INTO "library_item" VALUES('outcome','EXPIRED','expired','','',7,1);
INSERT INTO "library_item" VALUES('qualifier','TOO_DEAR','too_dear','','',8,1);
INSERT INTO "library_item" VALUES('state','CHECK','check','','',9,1);
INSERT INTO "library_item" VALUES('outcome','FINE','fine','','',10,1);
INSERT INTO "library_item" VALUES('state','CHECKS','checks','','',11,1);
INSERT INTO "library_item" VALUES('state','LINE','line','','',12,1);
INSERT INTO "library_item" VALUES('state','SIGNED','signed','','',13,1);
INSERT INTO "library_item" VALUES('state','ENTER','enter','','',14,1);
INSERT INTO "library_item" VALUES('outcome','PASSED','passed','','',15,1);
INSERT INTO "library_item" VALUES('outcome','OK','ok','','',16,1);
INSERT INTO "library_item" VALUES('outcome','DONE','done','','',17,1);
CREATE TABLE life (
	request_id INTEGER NOT NULL, 
	sequence INTEGER NOT NULL, 
	process_id INTEGER NOT NULL, 
	day INTEGER NOT NULL, 
	headings TEXT NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT pk_life PRIMARY KEY (request_id), 
	CONSTRAINT fk_life_request_id FOREIGN KEY(request_id) REFERENCES request (id)
);
CREATE TABLE measure (
	series BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	request_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	day INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT pk_measure PRIMARY KEY (series, number, request_id, position)
)
 WITHOUT ROWID

;
CREATE TABLE member (
	process_id INTEGER NOT NULL, 
	folded_group TEXT NOT NULL, 
	user_id INTEGER NOT NULL, 
	by_claim BOOLEAN NOT NULL, 
	CONSTRAINT pk_member PRIMARY KEY (process_id, folded_group, user_id), 
	CONSTRAINT fk_member_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_member_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
INSERT INTO "member" VALUES(1,'red',7,0);
INSERT INTO "member" VALUES(1,'red',9,0);
INSERT INTO "member" VALUES(1,'red',5,0);
INSERT INTO "member" VALUES(1,'red',8,0);
INSERT INTO "member" VALUES(1,'blue',3,0);
INSERT INTO "member" VALUES(1,'blue',5,0);
INSERT INTO "member" VALUES(3,'red',7,0);
INSERT INTO "member" VALUES(3,'red',9,0);
INSERT INTO "member" VALUES(3,'red',8,0);
CREATE TABLE news (
	id INTEGER NOT NULL, 
	request_id INTEGER NOT NULL, 
	is_judged BOOLEAN DEFAULT 0 NOT NULL, 
	first_sequence INTEGER, 
	last_sequence INTEGER, 
	actor TEXT, 
	earlier TEXT, 
	CONSTRAINT pk_news PRIMARY KEY (id)
);
INSERT INTO "news" VALUES(1,1,0,NULL,NULL,'requester',NULL);
INSERT INTO "news" VALUES(2,1,0,NULL,NULL,'boss',NULL);
INSERT INTO "news" VALUES(3,2,0,NULL,NULL,'requester',NULL);
INSERT INTO "news" VALUES(4,2,0,NULL,NULL,'boss',NULL);
INSERT INTO "news" VALUES(5,2,0,NULL,NULL,'r1',NULL);
INSERT INTO "news" VALUES(6,3,0,NULL,NULL,'requester',NULL);
INSERT INTO "news" VALUES(7,3,0,NULL,NULL,'boss',NULL);
INSERT INTO "news" VALUES(8,3,0,NULL,NULL,'requester',NULL);
INSERT INTO "news" VALUES(9,2,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(10,3,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(11,4,0,NULL,NULL,'requester',NULL);
INSERT INTO "news" VALUES(12,4,0,NULL,NULL,'admin',NULL);
INSERT INTO "news" VALUES(13,2,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(14,3,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(15,4,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(16,2,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(17,3,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(18,4,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(19,5,0,NULL,NULL,'requester',NULL);
INSERT INTO "news" VALUES(20,5,0,NULL,NULL,'r1',NULL);
INSERT INTO "news" VALUES(21,5,0,NULL,NULL,'boss',NULL);
INSERT INTO "news" VALUES(22,5,0,NULL,NULL,'b1',NULL);
INSERT INTO "news" VALUES(23,3,0,NULL,NULL,NULL,NULL);
INSERT INTO "news" VALUES(24,4,0,NULL,NULL,NULL,NULL);
CREATE TABLE open_count (
	id INTEGER NOT NULL, 
	process_id INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	change INTEGER NOT NULL, 
	CONSTRAINT pk_open_count PRIMARY KEY (id)
);
INSERT INTO "open_count" VALUES(1,1,1,1);
INSERT INTO "open_count" VALUES(2,1,1,-1);
INSERT INTO "open_count" VALUES(3,1,1,1);
INSERT INTO "open_count" VALUES(4,1,1,1);
INSERT INTO "open_count" VALUES(5,1,1,-1);
INSERT INTO "open_count" VALUES(6,1,2,1);
INSERT INTO "open_count" VALUES(7,1,1,-1);
INSERT INTO "open_count" VALUES(8,1,2,1);
INSERT INTO "open_count" VALUES(9,1,2,1);
INSERT INTO "open_count" VALUES(10,3,1,1);
CREATE TABLE option (
	process_id INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	state_key TEXT NOT NULL, 
	ending_key TEXT, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_option PRIMARY KEY (process_id, path, alt_sequence), 
	CONSTRAINT fk_option_process_id_path FOREIGN KEY(process_id, path) REFERENCES context (process_id, path), 
	CONSTRAINT fk_option_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "option" VALUES(1,'REVIEW.APPROVED',0,'BOARD',NULL,'{"when":{"amount":{"gt":1000}}}');
INSERT INTO "option" VALUES(1,'REVIEW.APPROVED',1,'ORDERED',NULL,'{"otherwise":true}');
INSERT INTO "option" VALUES(1,'REVIEW.REJECTED',0,'REFUSED',NULL,'{}');
INSERT INTO "option" VALUES(1,'REVIEW.EXPIRED',0,'REFUSED',NULL,'{}');
INSERT INTO "option" VALUES(1,'BOARD.APPROVED',0,'ORDERED',NULL,'{}');
INSERT INTO "option" VALUES(3,'SIGN/LINE.OK',0,'next_in_line',NULL,'{}');
INSERT INTO "option" VALUES(3,'SIGN/LINE.OK',1,'SIGNED',NULL,'{"otherwise":true}');
CREATE TABLE option_activity (
	process_id INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	option_sequence INTEGER NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	activity_key TEXT NOT NULL, 
	CONSTRAINT pk_option_activity PRIMARY KEY (process_id, path, option_sequence, alt_sequence), 
	CONSTRAINT fk_option_activity_process_id_path_option_sequence FOREIGN KEY(process_id, path, option_sequence) REFERENCES option (process_id, path, alt_sequence), 
	CONSTRAINT fk_option_activity_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "option_activity" VALUES(1,'REVIEW.APPROVED',0,0,'TELL');
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	message_id TEXT NOT NULL, 
	request_id INTEGER, 
	kind TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	recipient TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	status TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	next_attempt_at DATETIME NOT NULL, 
	lease TEXT, 
	last_error TEXT, is_discreet BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT fk_outbox_request_id FOREIGN KEY(request_id) REFERENCES request (id)
);
INSERT INTO "outbox" VALUES(1,'aa044038c54c41ea81ce032879c2bc2c',2,'email','mail','requester','노트북; ''two'' is Board','','2024-01-08 09:00:00.000000','held',0,'2024-01-08 09:00:00.000000',NULL,NULL,0);
INSERT INTO "outbox" VALUES(2,'8b41e6ef51a648f38479f3dacb2f3434',3,'email','mail','boss','Chairs','','2024-01-09 09:00:00.000000','held',0,'2024-01-09 09:00:00.000000',NULL,NULL,0);
INSERT INTO "outbox" VALUES(3,'66a4631f49184312ae690eee4e581be2',4,'email','mail','b1','Lamps','','2024-01-09 09:00:00.000000','held',0,'2024-01-09 09:00:00.000000',NULL,NULL,0);
CREATE TABLE outbox_try (
	outbox_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	at DATETIME, 
	error TEXT, 
	CONSTRAINT pk_outbox_try PRIMARY KEY (outbox_id, number), 
	CONSTRAINT fk_outbox_try_outbox_id FOREIGN KEY(outbox_id) REFERENCES outbox (id) ON DELETE CASCADE
);
CREATE TABLE password_link (
	token_hash TEXT NOT NULL, 
	user_id INTEGER NOT NULL, 
	expires_at DATETIME NOT NULL, shown_to TEXT, 
	CONSTRAINT pk_password_link PRIMARY KEY (token_hash), 
	CONSTRAINT fk_password_link_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE people_change (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind TEXT NOT NULL, 
	person TEXT NOT NULL, 
	other TEXT NOT NULL, 
	process_id INTEGER, 
	begins DATETIME, 
	holds BOOLEAN NOT NULL, 
	actor TEXT, 
	last_request INTEGER NOT NULL, 
	last_message INTEGER NOT NULL, 
	tell_at DATETIME
);
INSERT INTO "people_change" VALUES(1,'away','r2','other',NULL,'2024-01-08 09:00:00.000000',1,NULL,0,0,'2024-01-08 09:00:00.000000');
CREATE TABLE process (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" TEXT NOT NULL, 
	folded_key TEXT NOT NULL, 
	label TEXT NOT NULL, 
	description TEXT NOT NULL, 
	settings JSON NOT NULL, 
	archived BOOLEAN NOT NULL, 
	revision INTEGER NOT NULL, 
	edited_at DATETIME NOT NULL, needs_approval BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT uq_process_folded_key UNIQUE (folded_key)
);
INSERT INTO "process" VALUES(1,'P','p','Not published yet','','{}',0,5,'2024-01-08 09:00:00.000000',0);
INSERT INTO "process" VALUES(2,'RECEIPTS','receipts','','','{"started_by":"nobody"}',0,6,'2024-01-08 09:00:00.000000',0);
INSERT INTO "process" VALUES(3,'CLAIM','claim','','','{"numbering":"C-{number:3}"}',0,8,'2024-01-08 09:00:00.000000',0);
CREATE TABLE process_group (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_process_group PRIMARY KEY (process_id, "key"), 
	CONSTRAINT fk_process_group_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "process_group" VALUES(1,'RED',0,'{}');
INSERT INTO "process_group" VALUES(1,'BLUE',1,'{}');
INSERT INTO "process_group" VALUES(1,'EMPTY',2,'{}');
INSERT INTO "process_group" VALUES(2,'RED',0,'{}');
INSERT INTO "process_group" VALUES(3,'RED',0,'{}');
CREATE TABLE process_role (
	process_id INTEGER NOT NULL, 
	role TEXT NOT NULL, 
	user_id INTEGER NOT NULL, 
	CONSTRAINT pk_process_role PRIMARY KEY (process_id, role, user_id), 
	CONSTRAINT fk_process_role_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_process_role_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
INSERT INTO "process_role" VALUES(1,'admin',2);
INSERT INTO "process_role" VALUES(2,'admin',2);
INSERT INTO "process_role" VALUES(3,'admin',2);
CREATE TABLE request (
	id INTEGER NOT NULL, 
	process_id INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	sequence INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	status TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	entered_at DATETIME NOT NULL, 
	changed_at DATETIME NOT NULL, 
	closed_at DATETIME, 
	ending TEXT, 
	due DATETIME, 
	wake_at DATETIME, 
	path_digest BIGINT NOT NULL, 
	requester TEXT NOT NULL, 
	title TEXT NOT NULL, 
	entity TEXT, 
	snapshot TEXT NOT NULL, 
	data TEXT NOT NULL, 
	search_text TEXT NOT NULL, counted INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_request PRIMARY KEY (id), 
	CONSTRAINT fk_request_process_id_version FOREIGN KEY(process_id, version) REFERENCES version (process_id, number)
);
INSERT INTO "request" VALUES(1,1,1,2,'REFUSED','denied','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000','REJECTED.TOO_DEAR',NULL,NULL,23105209029623788,'requester','Pens',NULL,'[2,{"revision":2,"outcome":"REJECTED","qualifier":"TOO_DEAR","visit":{"parked":[]},"rested_in":"REFUSED","past_voters":["boss"]}]','{"amount":{"$number":"5"}}','pens

requester
5',0);
INSERT INTO "request" VALUES(2,1,2,4,'BOARD','open','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000',NULL,NULL,NULL,NULL,27051824709497992,'requester','노트북; ''two''','oid:1.2.3','[2,{"revision":3,"outcome":"APPROVED","visit":{"votes":{"r1":"APPROVED"}},"rested_in":"BOARD","past_voters":["boss","r1"],"migrated_by":[""]}]','{"amount":{"$number":"2400.50"},"needed_by":{"$date":"2024-03-01"},"buyer":"b1","quote":["견적.txt [b41916e41cfb306b]"]}','노트북; ''two''
oid:1.2.3
requester
2400.50
2,400.50
2024-03-01
b1
견적.txt',0);
INSERT INTO "request" VALUES(3,1,2,5,'REVIEW','open','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000','2024-01-09 09:00:00.000000',NULL,NULL,'2024-01-10 17:00:00.000000','2024-01-10 09:00:00.000000',20208303235947937,'requester','Chairs',NULL,'[2,{"revision":3,"visit":{"due":"2024-01-10T17:00:00Z","deadlines":{"EXPIRED":"2024-01-15T09:00:00Z"},"reminders":["2024-01-10T09:00:00Z"]},"wake_at":"2024-01-10T09:00:00Z","rested_in":"REVIEW","migrated_by":[""]}]','{"amount":{"$number":"20"}}','chairs

requester
20',0);
INSERT INTO "request" VALUES(4,1,2,3,'REVIEW','open','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000','2024-01-09 09:00:00.000000',NULL,NULL,'2024-01-10 17:00:00.000000','2024-01-10 09:00:00.000000',20208303235947937,'requester','Lamps',NULL,'[2,{"revision":1,"visit":{"due":"2024-01-10T17:00:00Z","deadlines":{"EXPIRED":"2024-01-15T09:00:00Z"},"reminders":["2024-01-10T09:00:00Z"],"parked":[],"handed":{"boss":"b1"},"handed_as":{"boss":["manager"]}},"wake_at":"2024-01-10T09:00:00Z","rested_in":"REVIEW"}]','{"amount":{"$number":"30"}}','lamps

requester
30',0);
INSERT INTO "request" VALUES(5,3,1,4,'CHECKS','open','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000','2024-01-08 09:00:00.000000',NULL,NULL,'2024-01-09 17:00:00.000000',NULL,71100362237152185,'requester','Claim',NULL,'[2,{"revision":7,"visit":{"deadlines":{"PASSED":"2024-01-08T09:00:00Z"},"parked":[]},"rested_in":"CHECKS","past_voters":["b1","boss"],"reference":"C-001","lines":{"SIGN/LINE":{"passed":["boss"],"deciders":["boss"]}},"levels":{"PAPERS":{"state":"PAPERS/CHECK","status":"open","visit":{"due":"2024-01-09T17:00:00Z","parked":[],"votes":{"r1":"FINE"}},"rested_in":"PAPERS/CHECK","since":2},"SIGN":{"state":"SIGN/LINE","status":"open","visit":{"parked":[]},"rested_in":"SIGN/LINE","since":5},"BOOK":{"state":"BOOK/ENTER","status":"complete","visit":{"parked":[]},"rested_in":"BOOK/ENTER","since":7}},"since":1,"filled_with":{"booking":6}}]','{"items":{"$rows":[{"what":"호텔","cost":{"$number":"120.50"}},{"what":"Taxi","cost":{"$number":"9"}}]},"total":{"$number":"129.50"},"booking":"B-7"}','c-001 claim

requester
호텔
120.50
taxi
9
129.50
b-7',0);
CREATE TABLE request_term (
	term TEXT NOT NULL, 
	request_id INTEGER NOT NULL, 
	CONSTRAINT pk_request_term PRIMARY KEY (term, request_id), 
	CONSTRAINT fk_request_term_request_id FOREIGN KEY(request_id) REFERENCES request (id)
)
 WITHOUT ROWID

;
INSERT INTO "request_term" VALUES('closed/1/REFUSED',1);
INSERT INTO "request_term" VALUES('entity/oid:1.2.3',2);
INSERT INTO "request_term" VALUES('field/amount/15005',1);
INSERT INTO "request_term" VALUES('field/amount/15012',3);
INSERT INTO "request_term" VALUES('field/amount/15013',4);
INSERT INTO "request_term" VALUES('field/amount/150324005',2);
INSERT INTO "request_term" VALUES('field/booking/b-7',5);
INSERT INTO "request_term" VALUES('field/buyer/b1',2);
INSERT INTO "request_term" VALUES('field/needed_by/2024-03-01',2);
INSERT INTO "request_term" VALUES('field/total/15021295',5);
INSERT INTO "request_term" VALUES('from/requester',1);
INSERT INTO "request_term" VALUES('from/requester',2);
INSERT INTO "request_term" VALUES('from/requester',3);
INSERT INTO "request_term" VALUES('from/requester',4);
INSERT INTO "request_term" VALUES('from/requester',5);
INSERT INTO "request_term" VALUES('in/1/denied',1);
INSERT INTO "request_term" VALUES('in/1/open',2);
INSERT INTO "request_term" VALUES('in/1/open',3);
INSERT INTO "request_term" VALUES('in/1/open',4);
INSERT INTO "request_term" VALUES('in/3/open',5);
INSERT INTO "request_term" VALUES('reads/user/b1',5);
INSERT INTO "request_term" VALUES('see/user/b1',5);
INSERT INTO "request_term" VALUES('see/user/boss',1);
INSERT INTO "request_term" VALUES('see/user/boss',2);
INSERT INTO "request_term" VALUES('see/user/boss',5);
INSERT INTO "request_term" VALUES('see/user/r1',2);
INSERT INTO "request_term" VALUES('see/user/r1',5);
INSERT INTO "request_term" VALUES('track/PAPERS/CHECK',5);
INSERT INTO "request_term" VALUES('track/SIGN/LINE',5);
INSERT INTO "request_term" VALUES('wait/group/1/red',2);
INSERT INTO "request_term" VALUES('wait/group/3/red',5);
INSERT INTO "request_term" VALUES('wait/manager/requester',3);
INSERT INTO "request_term" VALUES('wait/manager/requester',4);
INSERT INTO "request_term" VALUES('wait/manager/requester',5);
INSERT INTO "request_term" VALUES('wait/user/b1',4);
INSERT INTO "request_term" VALUES('wait/user/b1',5);
CREATE TABLE 'request_words_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO "request_words_config" VALUES('version',4);
CREATE TABLE 'request_words_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO "request_words_data" VALUES(1,X'0565');
INSERT INTO "request_words_data" VALUES(10,X'000000000106060006010101020101030101040101050101060101');
INSERT INTO "request_words_data" VALUES(137438953473,X'0000003C023035010103656E730102027175010202737401010370656E0101037175650101037265710101037374650101037465720101037565730104040605050606060606');
INSERT INTO "request_words_data" VALUES(274877906945,X'0000010B05303030C2B7020202323402020333C2B7020203C2B73502010431C2B7320201033230320202023430020302C2B7020203C2B7330204013402010433C2B730020103343030020203C2B730020102623102010464C2B73102010365717502020273740201046964C2B70201036F6964020103717565020103726571020103737465020103746572020202776F0202027874020103756573020104776FC2B7020104C2B730310204013302030331C2B702030332C2B702030234300203023530020302747702040178020106EAB2ACECA081020702C2B7020106EB85B8ED8AB8020703EBB681020204B681C2B7020105ECA081C2B702060174020106ED8AB8EBB681020702C2B7020407050606070605050604070606050706050706060606060505060707040606050505040905090607080409');
INSERT INTO "request_words_data" VALUES(412316860417,X'0000004A03303130030103616972030103636861030103657175030202737403010368616903010369727303010371756503010372657103010373746503010374657203010375657303040506060605060606060606');
INSERT INTO "request_words_data" VALUES(549755813889,X'00000066033031300300010232300301036169720300000103636861030000010365717503000002027374030000010368616903000001036972730300000103717565030000010372657103000001037374650300000103746572030000010375657303000004060508080807080808080808');
INSERT INTO "request_words_data" VALUES(687194767361,X'0000004403303330040103616D7004010365717504020273740401036C616D0401036D7073040103717565040103726571040103737465040103746572040103756573040405060605060606060606');
INSERT INTO "request_words_data" VALUES(824633720833,X'000000910430303031050203C2B735050103313230050301390501043230C2B705020339C2B705010139050203C2B73505010361696D0502027869050103636C61050203C2B73005010365717505020273740501036C61690501037175650501037265710501037374650501037461780502026572050103756573050104C2B730300503023530050106ED98B8ED859405040606060407060406060506060605060606060605060705');
CREATE TABLE 'request_words_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO "request_words_idx" VALUES(1,X'',2);
INSERT INTO "request_words_idx" VALUES(2,X'',2);
INSERT INTO "request_words_idx" VALUES(3,X'',2);
INSERT INTO "request_words_idx" VALUES(4,X'',2);
INSERT INTO "request_words_idx" VALUES(5,X'',2);
INSERT INTO "request_words_idx" VALUES(6,X'',2);
CREATE TABLE rule (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_rule PRIMARY KEY (process_id, "key"), 
	CONSTRAINT fk_rule_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "rule" VALUES(1,'1',0,'{"reach":"ORDERED","only_after":"BOARD.APPROVED","when":{"amount":{"gt":1000}}}');
CREATE TABLE saved_filter (
	user_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	"query" TEXT NOT NULL, 
	CONSTRAINT pk_saved_filter PRIMARY KEY (user_id, name), 
	CONSTRAINT fk_saved_filter_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE scenario (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_scenario PRIMARY KEY (process_id, "key"), 
	CONSTRAINT fk_scenario_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "scenario" VALUES(1,'A small order',0,'{"steps":[{"start":{"data":{"amount":5}}},{"as":"boss","decide":"APPROVED"},{"expect":{"status":"complete"}}]}');
CREATE TABLE sign_in_attempt (
	id INTEGER NOT NULL, 
	folded_name TEXT NOT NULL, 
	address TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_sign_in_attempt PRIMARY KEY (id)
);
CREATE TABLE site_setting (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_site_setting PRIMARY KEY (name)
);
INSERT INTO "site_setting" VALUES('live_in','here');
INSERT INTO "site_setting" VALUES('settings','{"address":"https://waypost.test","provider":null,"group_claim":{"name":"groups","rules":[],"authors":{}},"smtp":null,"endpoints":[],"private_networks":[],"upload_cap":25000000,"new_files_in":"disk","bucket":null}');
CREATE TABLE state_type (
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_state_type PRIMARY KEY ("key")
);
INSERT INTO "state_type" VALUES('start');
INSERT INTO "state_type" VALUES('normal');
INSERT INTO "state_type" VALUES('complete');
INSERT INTO "state_type" VALUES('denied');
INSERT INTO "state_type" VALUES('cancelled');
CREATE TABLE stuck (
	request_id INTEGER NOT NULL, 
	finding TEXT NOT NULL, 
	CONSTRAINT pk_stuck PRIMARY KEY (request_id, finding)
);
CREATE TABLE tally (
	process_id INTEGER NOT NULL, 
	part TEXT NOT NULL, 
	span TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT pk_tally PRIMARY KEY (process_id, part, span, version)
);
CREATE TABLE team (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	folded_name TEXT NOT NULL, 
	CONSTRAINT uq_team_folded_name UNIQUE (folded_name)
);
CREATE TABLE team_member (
	team_id INTEGER NOT NULL, 
	user_id INTEGER NOT NULL, 
	by_claim BOOLEAN NOT NULL, 
	CONSTRAINT pk_team_member PRIMARY KEY (team_id, user_id), 
	CONSTRAINT fk_team_member_team_id FOREIGN KEY(team_id) REFERENCES team (id), 
	CONSTRAINT fk_team_member_user_id FOREIGN KEY(user_id) REFERENCES account (id)
);
CREATE TABLE test_person (
	process_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_test_person PRIMARY KEY (process_id, "key"), 
	CONSTRAINT fk_test_person_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
INSERT INTO "test_person" VALUES(1,'requester',0,'{"manager":"boss"}');
INSERT INTO "test_person" VALUES(1,'r1',1,'{"groups":"RED"}');
INSERT INTO "test_person" VALUES(1,'r2',2,'{"groups":"RED"}');
INSERT INTO "test_person" VALUES(1,'r3',3,'{"groups":"RED"}');
INSERT INTO "test_person" VALUES(1,'b1',4,'{"groups":"BLUE"}');
INSERT INTO "test_person" VALUES(1,'both',5,'{"groups":["RED","BLUE"]}');
INSERT INTO "test_person" VALUES(1,'other',6,'{}');
INSERT INTO "test_person" VALUES(3,'requester',0,'{"manager":"boss"}');
INSERT INTO "test_person" VALUES(3,'boss',1,'{}');
INSERT INTO "test_person" VALUES(3,'b1',2,'{}');
INSERT INTO "test_person" VALUES(3,'r1',3,'{"groups":"RED"}');
INSERT INTO "test_person" VALUES(3,'r2',4,'{"groups":"RED"}');
INSERT INTO "test_person" VALUES(3,'r3',5,'{"groups":"RED"}');
CREATE TABLE thread (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	process_id INTEGER NOT NULL, 
	anchor TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	resolved_by INTEGER, 
	resolved_at DATETIME, 
	CONSTRAINT fk_thread_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_thread_resolved_by FOREIGN KEY(resolved_by) REFERENCES account (id)
);
CREATE TABLE track (
	process_id INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	holder TEXT NOT NULL, 
	alt_sequence INTEGER NOT NULL, 
	folded_piece TEXT, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_track PRIMARY KEY (process_id, path), 
	CONSTRAINT fk_track_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_track_process_id_holder FOREIGN KEY(process_id, holder) REFERENCES context (process_id, path)
);
INSERT INTO "track" VALUES(3,'PAPERS','CHECKS',0,'receipts','{"uses":"RECEIPTS"}');
INSERT INTO "track" VALUES(3,'SIGN','CHECKS',1,NULL,'{}');
INSERT INTO "track" VALUES(3,'BOOK','CHECKS',2,NULL,'{}');
CREATE TABLE unfinished (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	process_id INTEGER NOT NULL, 
	saved_at DATETIME NOT NULL, 
	entered TEXT NOT NULL, 
	CONSTRAINT fk_unfinished_user_id FOREIGN KEY(user_id) REFERENCES account (id), 
	CONSTRAINT fk_unfinished_process_id FOREIGN KEY(process_id) REFERENCES process (id)
);
CREATE TABLE version (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	process_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	description TEXT NOT NULL, 
	started_by JSON NOT NULL, 
	document TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	note TEXT NOT NULL, 
	published_at DATETIME NOT NULL, 
	published_by INTEGER, file_digest TEXT, approved_by TEXT, pieces JSON, 
	CONSTRAINT fk_version_process_id FOREIGN KEY(process_id) REFERENCES process (id), 
	CONSTRAINT fk_version_published_by FOREIGN KEY(published_by) REFERENCES account (id), 
	CONSTRAINT uq_version_process_id_number UNIQUE (process_id, number)
);
INSERT INTO "version" VALUES(1,1,1,'Orders','','["anyone"]','{"format":1,"library":{"states":{"REVIEW":{"outcomes":["APPROVED","REJECTED","EXPIRED"]},"BOARD":{"outcomes":["APPROVED"]},"ORDERED":{},"REFUSED":{}},"outcomes":{"APPROVED":{},"REJECTED":{"qualifiers":["TOO_DEAR"]},"EXPIRED":{}},"qualifiers":{"TOO_DEAR":{}}},"processes":{"P":{"label":"Orders","fields":{"amount":{"type":"number"},"needed_by":{"type":"date"},"buyer":{"type":"person"},"quote":{"type":"file"}},"groups":{"RED":{},"BLUE":{},"EMPTY":{}},"actions":{"TWO_OF_RED":{"by":"group:RED","count":2}},"activities":{"TELL":{"type":"email","to":"requester","subject":"{title} is {state}"},"NUDGE":{"type":"email","to":"waiting"},"CALL":{"type":"webhook","endpoint":"erp"}},"states":{"REVIEW":{"kind":"start","by":"manager","edit":"amount","due_in":"3bd","reminders":[{"after":"1d","every":"1d","run":"NUDGE"}],"outcomes":{"APPROVED":{"next":[{"to":"BOARD","when":{"amount":{"gt":1000}},"then":"TELL"},{"to":"ORDERED","otherwise":true}]},"REJECTED":{"next":"REFUSED"},"EXPIRED":{"after":"7d","next":"REFUSED"}}},"BOARD":{"outcomes":{"APPROVED":{"needs":"TWO_OF_RED","next":"ORDERED","then":"CALL"}}},"ORDERED":{"kind":"complete","on_enter":"TELL"},"REFUSED":{"kind":"denied"}},"rules":[{"reach":"ORDERED","only_after":"BOARD.APPROVED","when":{"amount":{"gt":1000}}}],"test_people":{"requester":{"manager":"boss"},"r1":{"groups":"RED"},"r2":{"groups":"RED"},"r3":{"groups":"RED"},"b1":{"groups":"BLUE"},"both":{"groups":["RED","BLUE"]},"other":{}},"scenarios":{"A small order":[{"start":{"data":{"amount":5}}},{"as":"boss","decide":"APPROVED"},{"expect":{"status":"complete"}}]}}}}','a71b2388d2fa8f169182ffdc2981955feb39bd7f360b613da959a71295b648ba','','2024-01-08 09:00:00.000000',NULL,NULL,NULL,'{}');
INSERT INTO "version" VALUES(2,1,2,'Purchase orders','','["anyone"]','{"format":1,"library":{"states":{"REVIEW":{"outcomes":["APPROVED","REJECTED","EXPIRED"]},"BOARD":{"outcomes":["APPROVED"]},"ORDERED":{},"REFUSED":{}},"outcomes":{"APPROVED":{},"REJECTED":{"qualifiers":["TOO_DEAR"]},"EXPIRED":{}},"qualifiers":{"TOO_DEAR":{}}},"processes":{"P":{"label":"Purchase orders","fields":{"amount":{"type":"number"},"needed_by":{"type":"date"},"buyer":{"type":"person"},"quote":{"type":"file"}},"groups":{"RED":{},"BLUE":{},"EMPTY":{}},"actions":{"TWO_OF_RED":{"by":"group:RED","count":2}},"activities":{"TELL":{"type":"email","to":"requester","subject":"{title} is {state}"},"NUDGE":{"type":"email","to":"waiting"},"CALL":{"type":"webhook","endpoint":"erp"}},"states":{"REVIEW":{"kind":"start","by":"manager","edit":"amount","due_in":"3bd","reminders":[{"after":"1d","every":"1d","run":"NUDGE"}],"outcomes":{"APPROVED":{"next":[{"to":"BOARD","when":{"amount":{"gt":1000}},"then":"TELL"},{"to":"ORDERED","otherwise":true}]},"REJECTED":{"next":"REFUSED"},"EXPIRED":{"after":"7d","next":"REFUSED"}}},"BOARD":{"outcomes":{"APPROVED":{"needs":"TWO_OF_RED","next":"ORDERED","then":"CALL"}}},"ORDERED":{"kind":"complete","on_enter":"TELL"},"REFUSED":{"kind":"denied"}},"rules":[{"reach":"ORDERED","only_after":"BOARD.APPROVED","when":{"amount":{"gt":1000}}}],"test_people":{"requester":{"manager":"boss"},"r1":{"groups":"RED"},"r2":{"groups":"RED"},"r3":{"groups":"RED"},"b1":{"groups":"BLUE"},"both":{"groups":["RED","BLUE"]},"other":{}},"scenarios":{"A small order":[{"start":{"data":{"amount":5}}},{"as":"boss","decide":"APPROVED"},{"expect":{"status":"complete"}}]}}}}','5a5e50c6e35e5de6851b47f60363864828dca35f746655d66130b3b0edf3e6e2','','2024-01-08 09:00:00.000000',NULL,NULL,NULL,'{}');
INSERT INTO "version" VALUES(3,2,1,'Receipts','','["nobody"]','{"format":1,"library":{"states":{"CHECK":{"outcomes":["FINE"]}},"outcomes":{"FINE":{}}},"processes":{"RECEIPTS":{"started_by":"nobody","groups":{"RED":{}},"actions":{"TWO":{"by":"group:RED","count":2}},"states":{"CHECK":{"kind":"start","due_in":"2bd","outcomes":{"FINE":{"needs":"TWO","ends":"complete"}}}}}}}','4f412542044b9eb5890cd4fe3d37a095ef00c4e013a3761ef8bcffb9b41044bd','','2024-01-08 09:00:00.000000',NULL,NULL,NULL,'{}');
INSERT INTO "version" VALUES(4,3,1,'Claim','','["anyone"]','{"format":1,"library":{"states":{"CHECKS":{"outcomes":["PASSED"]},"LINE":{"outcomes":["OK"]},"SIGNED":{},"ENTER":{"outcomes":["DONE"]},"CHECK":{"outcomes":["FINE"]}},"outcomes":{"PASSED":{},"OK":{},"DONE":{},"FINE":{}}},"processes":{"CLAIM":{"numbering":"C-{number:3}","fields":{"items":{"type":"table","columns":{"what":{},"cost":{"type":"number","unit":"EUR"}}},"total":{"type":"number","computed":{"sum":"items.cost"}},"booking":{"at_start":false,"visible_to":"user:b1"}},"groups":{"RED":{}},"states":{"CHECKS":{"kind":"start","tracks":{"PAPERS":{"uses":"RECEIPTS"},"SIGN":{"states":{"LINE":{"kind":"start","line":["manager","user:b1"],"outcomes":{"OK":{"next":["next_in_line",{"to":"SIGNED","otherwise":true}]}}},"SIGNED":{"kind":"complete"}}},"BOOK":{"states":{"ENTER":{"kind":"start","by":"user:b1","outcomes":{"DONE":{"edit":"booking","ends":"complete"}}}}}},"outcomes":{"PASSED":{"when":{"tracks":{"all":"complete"}},"after":0,"ends":"complete"}}}},"test_people":{"requester":{"manager":"boss"},"boss":{},"b1":{},"r1":{"groups":"RED"},"r2":{"groups":"RED"},"r3":{"groups":"RED"}}},"RECEIPTS":{"started_by":"nobody","groups":{"RED":{}},"actions":{"TWO":{"by":"group:RED","count":2}},"states":{"CHECK":{"kind":"start","due_in":"2bd","outcomes":{"FINE":{"needs":"TWO","ends":"complete"}}}}}}}','031010b8adb4b7f04874057288dfe1f5412267cf2e25fc597e64ee6b50ae389e','','2024-01-08 09:00:00.000000',NULL,NULL,NULL,'{"receipts":1}');
CREATE TABLE worker (
	name TEXT NOT NULL, 
	seen_at DATETIME NOT NULL, 
	CONSTRAINT pk_worker PRIMARY KEY (name)
);
CREATE INDEX ix_answer_expires_at ON answer (expires_at);
CREATE INDEX ix_sign_in_attempt_address_at ON sign_in_attempt (address, at);
CREATE INDEX ix_sign_in_attempt_at ON sign_in_attempt (at);
CREATE INDEX ix_sign_in_attempt_folded_name_at ON sign_in_attempt (folded_name, at);
CREATE INDEX ix_absence_user_id ON absence (user_id);
CREATE INDEX ix_api_token_user_id ON api_token (user_id);
CREATE INDEX ix_draft_edit_process_id_id ON draft_edit (process_id, id);
CREATE INDEX ix_library_edit_user_id_id ON library_edit (user_id, id);
CREATE INDEX ix_member_user_id ON member (user_id);
CREATE INDEX ix_password_link_user_id ON password_link (user_id);
CREATE INDEX ix_process_role_user_id ON process_role (user_id);
CREATE INDEX ix_context_level_item_key ON context (level, item_key);
CREATE INDEX ix_hierarchy_child_level_child_key ON hierarchy (child_level, child_key);
CREATE INDEX ix_request_due ON request (due) WHERE due IS NOT NULL;
CREATE INDEX ix_request_process_id_status_version_id ON request (process_id, status, version, id);
CREATE INDEX ix_request_wake_at ON request (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX ix_attachment_request_id_uploaded_at ON attachment (request_id, uploaded_at);
CREATE UNIQUE INDEX ix_history_key_digest ON history (key_digest) WHERE key_digest IS NOT NULL;
CREATE INDEX ix_outbox_request_id ON outbox (request_id) WHERE status IN ('held', 'failed', 'discarded');
CREATE INDEX ix_outbox_status_lane_next_attempt_at ON outbox (status, lane, next_attempt_at);
CREATE INDEX ix_browser_session_user_id ON browser_session (user_id);
CREATE INDEX ix_people_change_actor_last_request ON people_change (actor, last_request);
CREATE INDEX ix_people_change_tell_at ON people_change (tell_at) WHERE tell_at IS NOT NULL;
CREATE INDEX ix_contribution_process_id ON contribution (process_id);
CREATE INDEX ix_thread_process_id ON thread (process_id);
CREATE INDEX ix_comment_thread_id ON comment (thread_id);
CREATE INDEX ix_team_member_user_id ON team_member (user_id);
CREATE INDEX ix_group_team_team_id ON group_team (team_id);
CREATE INDEX ix_unfinished_user_id ON unfinished (user_id);
CREATE INDEX ix_account_digest_due ON account (digest_due);
CREATE INDEX ix_outbox_recipient_request_id_status ON outbox (recipient, request_id, status) WHERE kind = 'waiting';
CREATE INDEX ix_track_folded_piece ON track (folded_piece);
CREATE INDEX ix_request_uncounted ON request (changed_at, process_id) WHERE counted < sequence;
CREATE INDEX ix_life_process_id_day ON life (process_id, day);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('people_change',1);
INSERT INTO "sqlite_sequence" VALUES('account',10);
INSERT INTO "sqlite_sequence" VALUES('audit_entry',13);
INSERT INTO "sqlite_sequence" VALUES('process',3);
INSERT INTO "sqlite_sequence" VALUES('contribution',5);
INSERT INTO "sqlite_sequence" VALUES('version',4);
INSERT INTO "sqlite_sequence" VALUES('absence',1);
INSERT INTO "sqlite_sequence" VALUES('outbox',3);
INSERT INTO "sqlite_sequence" VALUES('draft_edit',2);
COMMIT;
PRAGMA writable_schema=ON; INSERT INTO sqlite_master VALUES ('table', 'request_words', 'request_words', 0, 'CREATE VIRTUAL TABLE request_words USING fts5(grams, content='''', detail=none, columnsize=0, tokenize=ascii)'); PRAGMA writable_schema=RESET;
